/* Signs of corrupted data in what the program printed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Finds nothing if the folder has no stdout.log. */
bool output_examine(const char *folder, GArray *suspects, GError **error);
