/* Starts and ends a scenario's faults, and records the ground truth.
 *
 * Every attempt runs the faults from time 0, so that it finds the cluster as they have left it. What depended
 * on the job (trigger counts, and the times at which triggers fired) comes from the attempt before. */
#pragma once

#include "fault-models/fault.h"
#include "sim/base/record.h"

#include <jansson.h>

typedef struct Injector Injector;

/* Everything here must outlive the injector. */
typedef struct {
    const GPtrArray *specs;
    const PartNames *names;
    const Hooks *hooks;
    Events *events;
    Recorder *recorder;
    int seed;
    double reboot_s;     /* for models that reboot; NAN if nothing is rebooted */
    const json_t *saved; /* from injector_save; NULL in a first attempt */
} InjectorSetup;

Injector *injector_new(const InjectorSetup *setup, GError **error);
void injector_free(Injector *injector);

/* The FaultSpecs, with presets and traces spelt out. */
const GPtrArray *injector_specs(const Injector *injector);

/* Whether injector_watch must be told of calls. */
bool injector_watches_calls(const Injector *injector);

/* A rank makes a call now. Adds what is to be done to it to `tamperings`, and starts the faults that wait for
 * it, which may kill the rank. */
void injector_watch(Injector *injector, const WatchedCall *call, GArray *tamperings);

/* The job has printed a step. */
void injector_reach_step(Injector *injector, int step);

/* These two at the end of an attempt. The caller owns the JSON. */
void injector_record_hits(const Injector *injector);
json_t *injector_save(const Injector *injector);
