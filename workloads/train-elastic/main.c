/* Data-parallel training that outlives the loss of ranks. The survivors shrink their communicator, take the
 * state of the one that has come furthest, and share the same batches among themselves, so the result changes
 * only by rounding. */
#include "../common/learner.h"
#include "../common/matrix.h"

#include <mpi-ext.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MPIX_ERR_PROC_FAILED

typedef struct {
    Job job; /* of the survivors */
    Learner learner;
    CheckpointConfig checkpoints;
    Checkpoint checkpoint;
    int step;        /* the last that this rank has applied */
    int n_values;    /* the parameters and, after them, the loss */
    float *state;    /* those values, then the optimiser's moments */
    float *incoming; /* as large as the state; holds the gradient too */
    bool is_refused;
} Trainer;

/* An error handler has no argument that could carry this. */
static jmp_buf on_failure;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void interrupt_training(MPI_Comm *comm, int *error, ...)
{
    int error_class;
    MPI_Error_class(*error, &error_class);
    if (error_class == MPIX_ERR_PROC_FAILED || error_class == MPIX_ERR_REVOKED)
        longjmp(on_failure, 1);
    MPI_Comm_set_errhandler(*comm, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_call_errhandler(*comm, *error);
}

static void allocate_state(Trainer *trainer)
{
    trainer->n_values = trainer->learner.mlp.n_parameters + 1;
    size_t n_floats = (size_t)(1 + OPTIMIZER_MOMENTS) * trainer->n_values;
    trainer->state = allocate(n_floats, sizeof(float));
    trainer->incoming = allocate(n_floats, sizeof(float));
    trainer->checkpoint = (Checkpoint){&trainer->job, &trainer->checkpoints, .state = trainer->state,
                                       .shared_bytes = n_floats * sizeof(float)};
    learner_describe(&trainer->learner, "elastic", &trainer->checkpoint);
}

static bool start_afresh(Trainer *trainer)
{
    memset(trainer->state, 0, trainer->checkpoint.shared_bytes);
    mlp_initialise(&trainer->learner.mlp, trainer->learner.device.seed, trainer->state);
    int step;
    if (!checkpoint_resume(&trainer->checkpoint, &step))
        return false;
    trainer->step = step;
    return true;
}

static void report(const Trainer *trainer)
{
    char metrics[64];
    snprintf(metrics, sizeof metrics, " loss=%.9g ranks=%d", trainer->state[trainer->n_values - 1],
             trainer->job.size);
    learner_report(&trainer->job, &trainer->learner, trainer->job.comm, trainer->step, trainer->learner.batch,
                   trainer->state, metrics);
}

/* A failure can let an allreduce end on some ranks only, which are then a step ahead. */
static bool catch_up(Trainer *trainer)
{
    const Job *job = &trainer->job;
    struct {
        int step, rank;
    } leader = {trainer->step, job->rank};
    MPI_Allreduce(MPI_IN_PLACE, &leader, 1, MPI_2INT, MPI_MAXLOC, job->comm);
    if (leader.step == 0)
        return start_afresh(trainer);
    size_t size = trainer->checkpoint.shared_bytes;
    memcpy(trainer->incoming, trainer->state, size);
    MPI_Bcast(trainer->incoming, (int)size, MPI_BYTE, leader.rank, job->comm);
    memcpy(trainer->state, trainer->incoming, size);
    trainer->step = leader.step;
    job_print(job, "resumed from step %d on %d ranks", trainer->step, job->size);
    if (trainer->step == trainer->learner.n_steps)
        report(trainer);
    return true;
}

static void take_step(Trainer *trainer)
{
    const Learner *learner = &trainer->learner;
    int step = trainer->step + 1, n_parameters = learner->mlp.n_parameters;
    float *gradient = trainer->incoming;
    vector_zero(trainer->n_values, gradient);
    mlp_add_gradient(&learner->mlp, trainer->state, learner_records(learner, step), learner->columns.count,
                     1.0f / (float)learner->batch, gradient);
    device_compute(&learner->device, trainer->job.rank, step,
                   mlp_training_flops(&learner->mlp, learner->columns.count));
    MPI_Allreduce(MPI_IN_PLACE, gradient, trainer->n_values, MPI_FLOAT, MPI_SUM, trainer->job.comm);
    optimizer_update(&learner->optimizer, step, learner->n_steps, n_parameters, gradient,
                     trainer->state + trainer->n_values, trainer->state);
    trainer->state[n_parameters] = gradient[n_parameters];
    trainer->step = step;
}

/* False for bad input. */
static bool train(Trainer *trainer)
{
    const Job *job = &trainer->job;
    Learner *learner = &trainer->learner;
    if (!learner_load(job, learner, range_part(learner->batch, job->size, job->rank), job->size))
        return false;
    if (!trainer->state)
        allocate_state(trainer);
    if (!catch_up(trainer))
        return false;
    while (trainer->step < checkpoint_last_step(&trainer->checkpoints, learner->n_steps)) {
        take_step(trainer);
        report(trainer);
        checkpoint_after_step(&trainer->checkpoint, trainer->step, learner->n_steps);
    }
    return true;
}

/* Whether every member came to the end. All of them must ask, since those that did may be needed for a
 * shrink. */
static bool try_to_train(Trainer *trainer, MPI_Errhandler handler)
{
    MPI_Comm_set_errhandler(trainer->job.comm, handler);
    int has_ended;
    if (setjmp(on_failure) == 0) {
        trainer->is_refused = !train(trainer);
        has_ended = true;
    } else {
        MPIX_Comm_revoke(trainer->job.comm);
        has_ended = false;
    }
    MPI_Comm_set_errhandler(trainer->job.comm, MPI_ERRORS_RETURN);
    return MPIX_Comm_agree(trainer->job.comm, &has_ended) == MPI_SUCCESS && has_ended;
}

static void shrink(Job *job)
{
    MPI_Comm broken = job->comm;
    MPI_Comm_set_errhandler(broken, MPI_ERRORS_ARE_FATAL);
    MPIX_Comm_shrink(broken, &job->comm);
    if (broken != MPI_COMM_WORLD)
        MPI_Comm_free(&broken);
    MPI_Comm_rank(job->comm, &job->rank);
    MPI_Comm_size(job->comm, &job->size);
}

static bool run(Job *job, char **arguments)
{
    Trainer trainer = {*job, .learner.device.flops_per_s = LEARNER_FLOPS_PER_S};
    const OptionGroup groups[] = {
        LEARNER_OPTION_GROUPS(&trainer.learner), {checkpoint_options, &trainer.checkpoints}, {0}};
    if (!options_parse(job, arguments, groups) || !learner_settle_batch(job, &trainer.learner, job->size))
        return false;
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(interrupt_training, &handler);
    while (!try_to_train(&trainer, handler))
        shrink(&trainer.job);
    MPI_Errhandler_free(&handler);
    if (trainer.job.comm != MPI_COMM_WORLD)
        MPI_Comm_free(&trainer.job.comm);
    learner_free(&trainer.learner);
    free(trainer.state);
    free(trainer.incoming);
    return !trainer.is_refused;
}

#else

static bool run(Job *job, char **arguments)
{
    (void)arguments;
    return job_refuse(job, "this MPI has no ULFM; build with Open MPI 5 or later, or with faultline-cc");
}

#endif

int main(int argc, char **argv)
{
    return job_main("train-elastic", argc, argv, run);
}
