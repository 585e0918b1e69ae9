/* What an attempt leaves for the next, beside what replaying the faults rebuilds. */
#pragma once

#include "sim/recovery/allocation.h"

#include <jansson.h>

typedef struct {
    double started_s, ended_s; /* of the last attempt; -INFINITY before the first */
    Allocation allocation;
    json_t *saved; /* all of it, as it was read; NULL in the first attempt */
} Carry;

/* With a NULL `path`, that of a first attempt on world.platform. */
Carry *carry_load(const char *path, int n_ranks, GError **error);

/* As this attempt starts, once the faults have been replayed. */
void carry_start(Carry *carry);

/* As this attempt ends. Takes `more`, whose members the next attempt finds in `saved`. */
void carry_record(const Carry *carry, json_t *more);

/* A file's text that places a job and carries nothing else. The caller frees it. */
char *carry_for_allocation(const Allocation *allocation);
