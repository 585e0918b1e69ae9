/* Where the parts of this installation are. The build tree is laid out like one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* An absolute path from one such as "lib/faultline/faultline-engine". The caller frees it. */
char *paths_installed(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The sorted names, less `suffix`, of the files in `folder` that end with it. The caller frees them. */
GStrv paths_list(const char *folder, const char *suffix);

/* Removes a file, or a folder with all that it holds, if it is there. Follows no link. */
bool paths_remove_tree(const char *path, GError **error);
