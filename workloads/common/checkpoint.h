/* Checkpoints that survive a crash at any moment. Rank 0 writes PATH.new, moves PATH to PATH.previous and
 * renames the new file to PATH. A checksum exposes a torn file, and the previous one is then used. */
#pragma once

#include "options.h"

typedef struct {
    const char *path;
    int every;
    int stop_after;
    int memory_every;
} CheckpointConfig;

extern const Option checkpoint_options[];

enum { CHECKPOINT_SETTINGS_BYTES = 256 };

typedef struct {
    const Job *job;
    const CheckpointConfig *config;
    char settings[CHECKPOINT_SETTINGS_BYTES]; /* what must be the same in a run that resumes */
    void *state;
    size_t shared_bytes; /* the state starts with what all ranks have alike, */
    size_t own_bytes;    /* and goes on with what differs; of one size on all ranks */
    bool is_quiet;       /* the caller says where it resumes, if at all */
} Checkpoint;

/* Collective: loads the newest whole checkpoint and its step, or leaves the state alone and gives step 0.
 * Refuses a checkpoint of a run with other settings. */
bool checkpoint_resume(const Checkpoint *checkpoint, int *step);

/* The last step of this run. */
int checkpoint_last_step(const CheckpointConfig *config, int n_steps);

void checkpoint_remove(const Checkpoint *checkpoint);

/* Collective if ranks have state of their own. A failed write is reported, and training goes on. */
void checkpoint_save(const Checkpoint *checkpoint, int step);

/* Saves if a checkpoint is due. After the last step it removes them, so that the next run starts afresh. */
void checkpoint_after_step(const Checkpoint *checkpoint, int step, int n_steps);
