#include "sim/recovery/mitigation_config.h"

static const char *const policies[] = {"none", "wait", "swap", "restart", "falcon", "payback", NULL};

const Param mitigation_params[] = {
    {"policy", PARAM_CHOICE, offsetof(MitigationConfig, policy), "none", .choices = policies,
     .help =
         "What follows a slowdown: nothing, validation alone, a swap of nodes, a restart on spares, FALCON's "
         "escalation, or a swap onto spares when that should pay"},
    {"validation_time", PARAM_TIME, offsetof(MitigationConfig, validation_s), "5s",
     .help = "The pause in which devices and links are tested"},
    {"swap_time", PARAM_TIME, offsetof(MitigationConfig, swap_s), "60s",
     .help = "The pause in which nodes exchange their ranks"},
    {"restart_time", PARAM_TIME, offsetof(MitigationConfig, restart_s), "400s",
     .help = "The pause for a checkpoint, a restart on other nodes and the reload"},
    {"horizon", PARAM_TIME, offsetof(MitigationConfig, horizon_s), "5min",
     .help = "With payback, how long the gain from a swap is expected to last"},
    {0},
};
