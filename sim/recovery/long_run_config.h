/* Long-run mode, as a scenario describes it. */
#pragma once

#include "sim/base/param.h"

typedef struct {
    int steps;
    double duration_s;
    int checkpoint_every;
    int sample_steps;
    bool ignores_placement;
} LongRunConfig;

extern const Param long_run_params[];

bool long_run_is_asked(const LongRunConfig *config);
