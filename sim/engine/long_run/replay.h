/* Long-run mode: the real faults strike the real fabric and nodes, but the job is a replay of sampled costs.
 */
#pragma once

#include "fault-models/injector.h"
#include "sim/engine/carry.h"
#include "sim/scenario/scenario.h"

typedef struct {
    const Scenario *scenario;
    const PartNames *names;
    const Injector *injector;
    Carry *carry;
    Recorder *recorder; /* the supervisor's */
    const char *profile_path;
} ReplaySetup;

/* In a world that has a cluster and no ranks. Writes the records of every attempt, the last RECORD_END
 * included. */
bool replay_run(const ReplaySetup *setup, GError **error);
