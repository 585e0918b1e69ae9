/* Starts and ends a scenario's faults at their times, and records the ground truth. */
#pragma once

#include "fault-models/fault.h"
#include "sim/base/record.h"

typedef struct Injector Injector;

/* Everything here must outlive the injector. */
typedef struct {
    const GPtrArray *specs;
    const PartNames *names;
    const Hooks *hooks;
    Events *events;
    Recorder *recorder;
    int seed;
    double reboot_s; /* for models that reboot; NAN if nothing is rebooted */
} InjectorSetup;

Injector *injector_new(const InjectorSetup *setup, GError **error);
void injector_free(Injector *injector);

/* At the end of an attempt. */
void injector_record_hits(const Injector *injector);
