/* What the network's faults share. */
#pragma once

#include "fault-models/fault.h"

#define ANY_NETWORK_PART (TARGET(PART_LINK) | TARGET(PART_HCA) | TARGET(PART_NODE) | TARGET(PART_SWITCH))

static inline void impair_target(Fault *fault, const Hooks *hooks, Impairment impairment)
{
    impairment.random = fault->random;
    hooks->fabric.impair(hooks->fabric.self, &fault->cause, fault->target, &impairment);
}

static inline void take_target_down(Fault *fault, const Hooks *hooks)
{
    impair_target(fault, hooks, (Impairment){.down = true});
}

static inline void mend_target(Fault *fault, const Hooks *hooks)
{
    hooks->fabric.mend(hooks->fabric.self, &fault->cause);
}
