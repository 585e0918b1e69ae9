/* Turns one entry of `faults` into single faults, each when its time comes. */
#pragma once

#include "fault-models/fault.h"

typedef struct Source Source;

/* Must outlive the sources. */
typedef struct {
    const PartNames *names;
    Events *events;
    int seed;
    /* `drawn` is a shallow copy of the spec, with this fault's own `at`, `for` and `stream`. */
    void (*spawn)(void *self, const FaultSpec *drawn, Part target);
    void *self;
} SourceSetup;

/* Spawns at once what neither recurs nor follows another fault. `spec` must outlive it. */
Source *source_new(const SourceSetup *setup, const FaultSpec *spec, int entry, int stream, GError **error);
void source_free(Source *source);

/* A fault with this `id` has started. */
void source_follow(Source *source, const char *id, Part target);

/* A stream that no place in a list has. */
int source_draw_stream(gsl_rng *random);
