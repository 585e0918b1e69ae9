/* Whether a file is a program that the simulator can run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `path` is the program as typed; a bare name is looked up on PATH only to explain the refusal. */
bool program_check(const char *path, GError **error);
