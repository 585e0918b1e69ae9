/* The cost of a command, with all the processes that it starts. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double cpu_s;
    double peak_megabytes; /* of the largest process */
} Cost;

/* `command` is split as a shell would split it, and runs in `folder`. */
bool measure(const char *command, const char *folder, Cost *cost, GError **error);
