/* Everything that decides a run. */
#pragma once

#include "collectives/select.h"
#include "fault-models/fault.h"
#include "sim/fabric/platform.h"
#include "sim/mpi/core/config.h"
#include "sim/transport/config.h"

typedef struct {
    GStrv program;   /* resolved: a bundled workload's name or an absolute path, then the arguments */
    char *directory; /* where the program's relative paths find the user's files */
    int ranks;
    int seed;
    RuntimeConfig runtime;
    PlatformConfig platform;
    TransportConfig transport;
    CollectivesConfig collectives;
    RecoveryConfig recovery;
    GStrv metrics;     /* names and patterns, alternating */
    GPtrArray *faults; /* of FaultSpec */
} Scenario;

/* Reads and resolves a scenario file. */
Scenario *scenario_load(const char *path, GError **error);
void scenario_free(Scenario *scenario);

/* The file to run. The caller frees it. */
char *scenario_program_path(const Scenario *scenario);

/* Borrows `platform`. */
PartNames scenario_part_names(const Scenario *scenario, const Platform *platform);
