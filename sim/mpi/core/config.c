#include "sim/mpi/core/config.h"

static const char *const compute_modes[] = {"measured", "declared", NULL};
static const char *const payload_modes[] = {"real", "timing-only", NULL};
static const char *const timings_modes[] = {"aggregated", "full", "off", NULL};
static const char *const policies[] = {"none", "restart", "shrink", NULL};

const Param runtime_params[] = {
    {"compute", PARAM_CHOICE, offsetof(RuntimeConfig, compute), .choices = compute_modes,
     .help = "What counts as compute: sleeps and CPU time (measured, the default for your own programs), or "
             "sleeps "
             "alone (declared, the default for bundled workloads)"},
    {"profile", PARAM_PATH, offsetof(RuntimeConfig, profile),
     .help = "Measured compute times to replay; by default they are measured in the healthy run"},
    {"payload", PARAM_CHOICE, offsetof(RuntimeConfig, payload), "real", .choices = payload_modes,
     .help = "Whether large messages carry their data"},
    {"payload_limit", PARAM_BYTES, offsetof(RuntimeConfig, payload_limit_bytes), "64KiB",
     .help = "With timing-only, the largest buffer that is still read and written"},
    {"stack_size", PARAM_BYTES, offsetof(RuntimeConfig, stack_bytes), "8MiB", .min = 32768, .max = 1073741824,
     .help = "Each rank's stack"},
    {"step_pattern", PARAM_TEXT, offsetof(RuntimeConfig, step_pattern), "(?i)\\bstep\\s*[=: ]\\s*([0-9]+)",
     .help = "Finds the number of the step that has ended in a line of output"},
    {"stdin", PARAM_PATH, offsetof(RuntimeConfig, stdin_path), .help = "A file for rank 0's standard input"},
    {"shortcuts", PARAM_FLAG, offsetof(RuntimeConfig, shortcuts), "true",
     .help = "Whether undisturbed, repeating collectives may be timed without running each message"},
    {"watch_values", PARAM_FLAG, offsetof(RuntimeConfig, watch_values),
     .help =
         "Looks in the results of collectives for NaN and for replicas that differ; on if a fault corrupts"},
    {"timings", PARAM_CHOICE, offsetof(RuntimeConfig, timings), "aggregated", .choices = timings_modes,
     .help =
         "What timings.csv holds: ever longer windows, or every iteration and each call in call_trace.csv"},
    {"list_calls", PARAM_FLAG, offsetof(RuntimeConfig, list_calls),
     .help = "Writes calls.csv: each call that a fault could strike, with its `nth`"},
    {"time_limit", PARAM_TIME, offsetof(RuntimeConfig, time_limit_s), "365d",
     .help = "Simulated time after which the job counts as hung"},
    {0},
};

const Param recovery_params[] = {
    {"policy", PARAM_CHOICE, offsetof(RecoveryConfig, policy), "none", .choices = policies,
     .help = "What follows a failure: the job ends, starts again, or goes on under ULFM as with Open MPI's "
             "--with-ft ulfm"},
    {"detect_delay", PARAM_TIME, offsetof(RecoveryConfig, detect_delay_s), "10s",
     .help = "From a node's crash (with shrink, from its last heartbeat) until it is missed, unless a "
             "connection fails first"},
    {"heartbeat", PARAM_TIME, offsetof(RecoveryConfig, heartbeat_s), "5s", .min = 1e-6,
     .help = "With shrink, the time between a node's heartbeats"},
    {"watchdog", PARAM_TIME, offsetof(RecoveryConfig, watchdog_s), .min = 1e-6,
     .help =
         "Aborts the job when a rank has waited this long for a collective or a named peer; off by default"},
    {"restart_delay", PARAM_TIME, offsetof(RecoveryConfig, restart_delay_s), "30s",
     .help = "From the end of an attempt to the start of the next"},
    {"max_attempts", PARAM_INT, offsetof(RecoveryConfig, max_attempts), "10", .min = 1,
     .help = "The job is given up after this many attempts"},
    {"spares", PARAM_INT, offsetof(RecoveryConfig, spares),
     .help = "How many idle nodes may replace crashed ones; by default all of them"},
    {"storage_bandwidth", PARAM_RATE, offsetof(RecoveryConfig, storage_bytes_per_s), "100GB/s", .min = 1,
     .help = "Of the file system that all nodes share"},
    {"node_storage_bandwidth", PARAM_RATE, offsetof(RecoveryConfig, node_storage_bytes_per_s), "2GB/s",
     .min = 1, .help = "The most that one node gets from the file system"},
    {"memory_disk_bandwidth", PARAM_RATE, offsetof(RecoveryConfig, memory_disk_bytes_per_s), "20GB/s",
     .min = 1, .help = "Of each node's /dev/shm"},
    {0},
};
