/* Checkpoints in memory, after Gemini (Wang et al., 2023). Each rank keeps its state on its node's memory
 * disk, and a copy on that of the rank half the job away. They outlive a restart, and the loss of one of the
 * two nodes. */
#pragma once

#include "checkpoint.h"

/* All three are collective. */
void peer_checkpoint_save(const Checkpoint *checkpoint, int step);

/* Loads the newest step of which every rank's state is left, and returns it; or returns 0. */
int peer_checkpoint_resume(const Checkpoint *checkpoint);

void peer_checkpoint_remove(const Checkpoint *checkpoint);
