/* The shared libraries that a program loads. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether this name is of a language's runtime or a numerical library, which all ranks can share. */
bool library_is_runtime(const char *name);

/* Whether the library at `path` is the program's own, and not the system's. */
bool library_is_own(const char *path);

/* Absolute paths by name, as the dynamic loader finds them from `directory`; runtimes may be left out. */
GHashTable *program_libraries(const char *program, const char *directory, GError **error);
