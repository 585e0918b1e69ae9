#include "sim/recovery/long_run_config.h"

#include <math.h>

const Param long_run_params[] = {
    {"steps", PARAM_INT, offsetof(LongRunConfig, steps), .min = 1,
     .help = "Extrapolates a job of this many steps from short simulations of the program"},
    {"duration", PARAM_TIME, offsetof(LongRunConfig, duration_s), .min = 1e-9,
     .help = "In place of steps: as many as the healthy job does in this time"},
    {"checkpoint_every", PARAM_INT, offsetof(LongRunConfig, checkpoint_every),
     .help = "Steps between the checkpoints of the extrapolated job; 0 for none"},
    {"sample_steps", PARAM_INT, offsetof(LongRunConfig, sample_steps), "6", .min = 2, .max = 1000000,
     .help = "Printed steps in each short simulation; the program must write a checkpoint among them"},
    {"ignore_placement", PARAM_FLAG, offsetof(LongRunConfig, ignores_placement),
     .help = "Takes a job on spares to run as fast as on its first nodes, which saves a simulation for each "
             "placement"},
    {0},
};

bool long_run_is_asked(const LongRunConfig *config)
{
    return config->steps != PARAM_UNSET || !isnan(config->duration_s) ||
           config->checkpoint_every != PARAM_UNSET;
}
