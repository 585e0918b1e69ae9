/* Everything that decides a run. */
#pragma once

#include "collectives/select.h"
#include "fault-models/fault.h"
#include "sim/fabric/platform.h"
#include "sim/mpi/core/config.h"
#include "sim/recovery/long_run_config.h"
#include "sim/recovery/mitigation_config.h"
#include "sim/scenario/request.h"
#include "sim/transport/config.h"

typedef struct {
    int format;
    GStrv program;   /* resolved: a bundled workload's name or an absolute path, then the arguments */
    char *directory; /* where the program's relative paths find the user's files */
    int ranks;
    int seed;
    RuntimeConfig runtime;
    PlatformConfig platform;
    TransportConfig transport;
    CollectivesConfig collectives;
    RecoveryConfig recovery;
    MitigationConfig mitigation;
    LongRunConfig long_run;
    GStrv metrics;     /* names and patterns, alternating */
    GPtrArray *faults; /* of FaultSpec */
} Scenario;

/* A group of keys. A new one is a field of Scenario and a row of scenario_sections. */
typedef struct {
    const char *name; /* NULL: its keys stand at the top level */
    const Param *params;
    size_t offset;
} Section;

/* Ends with {0}. */
extern const Section scenario_sections[];

/* Resolves a request and checks all of it, the faults' targets included, for which it builds the platform. */
Scenario *scenario_new(const ScenarioRequest *request, GError **error);

/* The same, with more faults and settings after the request's own. Either may be NULL. */
Scenario *scenario_new_with(const ScenarioRequest *request, const char *const *faults,
                            const char *const *settings, GError **error);

/* Reads and resolves a scenario file, without building the platform. */
Scenario *scenario_load(const char *path, GError **error);

/* A scenario without a program that holds a preset or a file, changed by `settings` (as --set; may be NULL).
 */
Scenario *scenario_load_platform(const char *name_or_file, const char *const *settings, GError **error);

void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

/* YAML with every value spelt out, which loads to an equal scenario. The caller frees it. */
char *scenario_to_yaml(const Scenario *scenario, GError **error);

/* The file to run. The caller frees it. */
char *scenario_program_path(const Scenario *scenario);

/* Borrows `platform`. */
PartNames scenario_part_names(const Scenario *scenario, const Platform *platform);
