/* What a fault can do to the fabric. */
#pragma once

#include "sim/base/cause.h"
#include "sim/base/part.h"

#include <stdbool.h>

/* Zero means no effect. The impairments of overlapping faults combine. */
typedef struct {
    bool down;
    double add_latency_s;
} Impairment;

typedef struct {
    void *self;
    /* Impairs a link, a switch, an adapter, a node's adapters or the whole fabric, until `mend`. */
    void (*impair)(void *self, Cause *cause, Part part, const Impairment *impairment);
    void (*mend)(void *self, Cause *cause);
} FabricHooks;
