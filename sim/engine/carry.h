/* What an attempt leaves for the next, beside what replaying the faults rebuilds. */
#pragma once

#include <glib.h>

typedef struct {
    double started_s, ended_s; /* of the last attempt; -INFINITY before the first */
    int *nodes;                /* of each rank */
    int n_ranks;
    int n_spares_used;
} Carry;

/* With a NULL `path`, that of a first attempt on world.platform. */
Carry *carry_load(const char *path, int n_ranks, GError **error);

/* As this attempt ends. */
void carry_record(const Carry *carry);
