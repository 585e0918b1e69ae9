/* The bulk of a checkpoint, as sparse files that have a length and take no space. Ranks spread over the job
 * each write one, before rank 0 records the step. */
#pragma once

#include "../common/checkpoint.h"

typedef struct {
    double total_bytes;
    int most_files;
} Shards;

extern const Option shards_options[];

/* Both are collective. */
void shards_read(const Checkpoint *checkpoint, const Shards *shards, int step);
void shards_after_step(const Checkpoint *checkpoint, const Shards *shards, int step, int n_steps);
