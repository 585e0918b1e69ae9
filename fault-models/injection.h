/* The life of one fault: it waits for its time, then for its step, then for its call; it starts; it ends. */
#pragma once

#include "fault-models/injector.h"

typedef struct Injection Injection;

/* What the faults of a run share. */
typedef struct Stage {
    const InjectorSetup *setup;
    int step; /* the highest that any attempt has printed */
    GPtrArray *awaiting_step, *watching;
    void (*started)(struct Stage *stage, const Fault *fault);
} Stage;

bool fault_spec_watches_calls(const FaultSpec *spec);

/* Whether it waits for a call or a step. */
bool fault_spec_is_triggered(const FaultSpec *spec);

/* Copies `spec` but not what it points to. `saved` is from injection_save, or NULL. */
Injection *injection_new(Stage *stage, int index, const FaultSpec *spec, Part target, const json_t *saved);
void injection_free(Injection *injection);

void injection_record_hits(const Injection *injection);

/* NULL if running it again from time 0 gives the same. */
json_t *injection_save(const Injection *injection);

void stage_watch(Stage *stage, const WatchedCall *call, GArray *tamperings);
void stage_reach_step(Stage *stage, int step);
