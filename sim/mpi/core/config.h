/* How the ranks run and what follows a failure, as a scenario describes it. Free of mpi.h. */
#pragma once

#include "sim/base/param.h"

typedef enum { COMPUTE_MEASURED, COMPUTE_DECLARED } ComputeMode;
typedef enum { PAYLOAD_REAL, PAYLOAD_TIMING_ONLY } PayloadMode;
typedef enum { TIMINGS_AGGREGATED, TIMINGS_FULL, TIMINGS_OFF } TimingsMode;
typedef enum { POLICY_NONE, POLICY_RESTART, POLICY_SHRINK } RecoveryPolicy;

/* These keys stand at the top level of a scenario. */
typedef struct {
    ComputeMode compute; /* unset until the scenario is resolved */
    char *profile;
    PayloadMode payload;
    double payload_limit_bytes;
    double stack_bytes;
    char *step_pattern;
    char *stdin_path;
    double time_limit_s;
    TimingsMode timings;
    bool shortcuts;
    bool watch_values;
    bool list_calls;
} RuntimeConfig;

typedef struct {
    RecoveryPolicy policy;
    double detect_delay_s;
    double restart_delay_s;
    int max_attempts;
    int spares;
    double heartbeat_s;
    double watchdog_s;
    double storage_bytes_per_s, node_storage_bytes_per_s, memory_disk_bytes_per_s;
} RecoveryConfig;

extern const Param runtime_params[];
extern const Param recovery_params[];
