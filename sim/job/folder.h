/* A folder of results. It lists what Faultline wrote in it, so that nothing else is ever overwritten. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Folder Folder;

/* Makes an empty folder and holds it against other runs. Earlier results in it are removed; a folder that
 * holds anything else is refused. */
Folder *folder_claim(const char *path, GError **error);

/* The same, but earlier results stay. */
Folder *folder_resume(const char *path, GError **error);

/* Removes the results in a folder that is held. */
bool folder_clear(const Folder *folder, GError **error);

void folder_release(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_release)

/* Makes a new folder under results/runs, named after the time and `label`. The caller frees the path. */
char *folder_make_default(const char *label, GError **error);

/* Lists a file or a subfolder as ours and returns its path, which the caller frees. */
char *folder_add(const char *folder, const char *name);

/* Adds a file, which readers see either whole or not at all. */
bool folder_write(const char *folder, const char *name, const char *text, GError **error);
bool folder_write_bytes(const char *folder, const char *name, const char *bytes, size_t length,
                        GError **error);
