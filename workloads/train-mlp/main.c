/* Data-parallel training of a multi-layer perceptron. */
#include "trainer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_REDOS = 3 };

static const Option options[] = {
    {"mode", OPTION_CHOICE, offsetof(Trainer, mode), "allreduce", "How the ranks combine their gradients",
     .choices = "allreduce|overlap|sharded|local|top-k"},
    {"buckets", OPTION_INT, offsetof(Trainer, n_buckets), "4", "overlap: allreduces a step", .min = 1},
    {"local-steps", OPTION_INT, offsetof(Trainer, local_steps), "8", "local: steps between averages",
     .min = 1},
    {"top-k", OPTION_REAL, offsetof(Trainer, top_k_share), "0.01",
     "top-k: share of the gradient that is sent", .min = 1e-9, .max = 1},
    {"guard", OPTION_CHOICE, offsetof(Trainer, guard), "none",
     "What to do with a step whose gradient has no finite norm", .choices = "none|skip|redo"},
    {0},
};

static bool check_options(const Trainer *trainer)
{
    if (trainer->guard != GUARD_NONE && trainer->mode == MODE_LOCAL)
        return job_refuse(trainer->job, "--guard checks the combined gradient, and --mode local has none");
    if (trainer->balance.every && (trainer->mode == MODE_LOCAL || trainer->mode == MODE_TOP_K))
        return job_refuse(trainer->job, "--rebalance-every would change the result of --mode local or top-k");
    return true;
}

/* Lays the state out with what all ranks share first. */
static Checkpoint allocate_state(Trainer *trainer)
{
    const Job *job = trainer->job;
    int n_shards = trainer->mode == MODE_SHARDED ? job->size : 1;
    int shard = trainer->learner.mlp.n_parameters / n_shards + 1;
    trainer->n_values = shard * n_shards;
    trainer->updated = (Range){job->rank % n_shards * shard, shard};

    size_t n_moments = (size_t)OPTIMIZER_MOMENTS * shard;
    size_t n_residuals = trainer->mode == MODE_TOP_K ? trainer->n_values : 0;
    size_t n_floats = trainer->n_values + n_moments + n_residuals;
    size_t n_own = trainer->mode == MODE_LOCAL     ? n_floats
                   : trainer->mode == MODE_SHARDED ? n_moments
                                                   : n_residuals;
    trainer->parameters = allocate(n_floats, sizeof(float));
    trainer->moments = trainer->parameters + trainer->n_values;
    trainer->residual = trainer->moments + n_moments;
    trainer->unsent = allocate(n_residuals, sizeof(float));
    trainer->gradient = allocate(trainer->n_values, sizeof(float));
    mlp_initialise(&trainer->learner.mlp, trainer->learner.device.seed, trainer->parameters);

    Checkpoint checkpoint = {job, &trainer->checkpoints, .state = trainer->parameters,
                             .shared_bytes = (n_floats - n_own) * sizeof(float),
                             .own_bytes = n_own * sizeof(float)};
    char mode[64];
    snprintf(mode, sizeof mode, "mode %d, %d local steps, top-k %g", trainer->mode, trainer->local_steps,
             trainer->top_k_share);
    learner_describe(&trainer->learner, mode, &checkpoint);
    return checkpoint;
}

/* Corruption may have reached only some ranks, so they vote. */
static bool gradient_is_sound(const Trainer *trainer)
{
    const float *gradient = trainer->gradient + trainer->updated.first;
    float squared_norm = 0;
    for (int i = 0; i < trainer->updated.count; i++)
        squared_norm += gradient[i] * gradient[i];
    int is_sound = isfinite(squared_norm) != 0;
    MPI_Allreduce(MPI_IN_PLACE, &is_sound, 1, MPI_INT, MPI_MIN, trainer->job->comm);
    return is_sound;
}

/* Returns whether the loss of the step is known. */
static bool take_step(Trainer *trainer)
{
    const Mode *mode = &modes[trainer->mode];
    for (int n_redos = 0;; n_redos++) {
        trainer_compute_gradient(trainer);
        mode->combine(trainer);
        if (trainer->guard == GUARD_NONE || gradient_is_sound(trainer))
            return mode->apply(trainer);
        bool redoes = trainer->guard == GUARD_REDO && n_redos < MAX_REDOS;
        job_print(trainer->job, "guard: gradient %d is not finite; %s it", trainer->step,
                  redoes ? "redoing" : "skipping");
        if (!redoes)
            return false;
    }
}

static bool train(Trainer *trainer)
{
    const Job *job = trainer->job;
    const Learner *learner = &trainer->learner;
    Checkpoint checkpoint = allocate_state(trainer);
    bool resumed = checkpoint_resume(&checkpoint, &trainer->step);
    while (resumed && trainer->step < checkpoint_last_step(&trainer->checkpoints, learner->n_steps)) {
        trainer->step++;
        char loss[32] = "";
        if (take_step(trainer) && job->rank == 0)
            snprintf(loss, sizeof loss, " loss=%.9g", trainer->parameters[learner->mlp.n_parameters]);
        learner_report(job, learner, job->comm, trainer->step, learner->batch, trainer->parameters, loss);
        checkpoint_after_step(&checkpoint, trainer->step, learner->n_steps);
        if (balance_after_step(&trainer->balance, job->comm, trainer->step))
            job_print(job, "rebalanced the samples");
    }
    free(trainer->parameters);
    free(trainer->unsent);
    free(trainer->gradient);
    return resumed;
}

static bool run(Job *job, char **arguments)
{
    Trainer trainer = {.job = job, .learner.device.flops_per_s = LEARNER_FLOPS_PER_S};
    Learner *learner = &trainer.learner;
    const OptionGroup groups[] = {
        LEARNER_OPTION_GROUPS(learner),
        {options, &trainer},
        {balance_options, &trainer.balance},
        {checkpoint_options, &trainer.checkpoints},
        {0},
    };
    if (!options_parse(job, arguments, groups) || !check_options(&trainer) ||
        !learner_settle_batch(job, learner, job->size))
        return false;
    trainer.balance.n_replicas = job->size;
    trainer.balance.n_items = learner->batch;
    bool trained =
        learner_load(job, learner, balance_share(&trainer.balance, job->rank), job->size) && train(&trainer);
    balance_free(&trainer.balance);
    learner_free(learner);
    return trained;
}

int main(int argc, char **argv)
{
    return job_main("train-mlp", argc, argv, run);
}
