/* The parameter server, which is rank 0. Worker w is rank w + 1. */
#pragma once

#include "../common/learner.h"

typedef enum { MODE_SYNC, MODE_BACKUP, MODE_STALE, MODE_ASYNC, MODE_CODED } Mode;

typedef struct {
    Learner learner;
    CheckpointConfig checkpoints;
    Mode mode;
    int n_tolerated;
    int staleness;
    int n_workers;
} Settings;

/* Either message is n_parameters + 1 floats. A task is the parameters and the number of the batch to use, or
 * 0 to stop. A reply is the sum of the samples' gradients, and of their losses. */
enum { TAG_TASK = 1, TAG_REPLY };

Range worker_columns(const Settings *settings, int worker);

/* Returns false if the checkpoint was refused. Stops the workers either way. */
bool serve(const Job *job, const Settings *settings);
