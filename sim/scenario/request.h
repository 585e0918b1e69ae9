/* A scenario as a user asks for it: a file, and the command line on top of it. */
#pragma once

#include "sim/scenario/document.h"

/* Any field may be NULL. They apply in this order. */
typedef struct {
    char *file;
    char *platform; /* a preset's name or a file */
    char *ranks, *seed;
    GStrv program;
    GStrv faults;   /* "KIND key=value ...", added to the file's */
    GStrv settings; /* "dotted.key=value" */
} ScenarioRequest;

/* One document with everything merged, the platform's preset included, and short forms spelt out. */
Doc *request_merge(const ScenarioRequest *request, GError **error);
