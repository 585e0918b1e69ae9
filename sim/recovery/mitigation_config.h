/* What a job does about a slowdown, as a scenario describes it. */
#pragma once

#include "sim/base/param.h"

typedef enum {
    MITIGATION_NONE,
    MITIGATION_WAIT,
    MITIGATION_SWAP,
    MITIGATION_RESTART,
    MITIGATION_FALCON,
    MITIGATION_PAYBACK
} MitigationPolicy;

typedef struct {
    MitigationPolicy policy;
    double validation_s, swap_s, restart_s, horizon_s;
} MitigationConfig;

extern const Param mitigation_params[];
