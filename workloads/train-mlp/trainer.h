/* A data-parallel trainer, and the modes in which its ranks combine their work. */
#pragma once

#include "../common/balance.h"
#include "../common/learner.h"

typedef enum { MODE_ALLREDUCE, MODE_OVERLAP, MODE_SHARDED, MODE_LOCAL, MODE_TOP_K } ModeKind;
typedef enum { GUARD_NONE, GUARD_SKIP, GUARD_REDO } Guard;

typedef struct {
    const Job *job;
    Learner learner;
    Balance balance;
    CheckpointConfig checkpoints;
    ModeKind mode;
    Guard guard;
    int n_buckets;
    int local_steps;
    double top_k_share;

    int step;
    int n_values;      /* the parameters and, after them, the loss; padded to equal shards */
    Range updated;     /* the parameters that this rank optimises */
    float *parameters; /* n_values; the start of the state, which goes on with the next two */
    float *moments;    /* of the updated parameters */
    float *residual;   /* top-k: what has not been sent yet */
    float *unsent;     /* top-k: the residual after this step, if the guard accepts it */
    float *gradient;   /* n_values */
    int n_samples;     /* that this rank computes in this step */
} Trainer;

typedef struct {
    /* Declares the compute of this rank's gradient, and leaves that of the batch in the `updated` range. */
    void (*combine)(Trainer *trainer);
    /* Takes the optimiser's step. Returns whether the batch's loss is known, which follows the parameters. */
    bool (*apply)(Trainer *trainer);
} Mode;

extern const Mode modes[];

/* Sleeps for `share` of the work of this step's gradient. */
void trainer_declare_compute(Trainer *trainer, double share);

/* Leaves the share of the batch's gradient that comes from this rank's samples in `gradient`. */
void trainer_compute_gradient(Trainer *trainer);

void top_k_combine(Trainer *trainer);
