/* The cost of a command, with all the processes that it starts. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FAULTLINE "'" BUILD_DIR "/bin/faultline'"
#define PATTERNS "'" BUILD_DIR "/tests/benchmarks/patterns'"

typedef struct {
    double cpu_s;
    double peak_megabytes; /* of the largest process */
} Cost;

/* `command` is split as a shell would split it, and runs in `folder`. */
bool measure(const char *command, const char *folder, Cost *cost, GError **error);
