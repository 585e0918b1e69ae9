/* The cost of every command and bundled workload at a usual size and at ten times that. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Prints a table of the cases whose names match `pattern`. They run in subfolders of `folder`. */
bool growth_print(const char *pattern, const char *folder, GError **error);
