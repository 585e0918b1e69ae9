/* Training of a multi-layer perceptron through a parameter server. */
#include "../common/matrix.h"
#include "server.h"

#include <stdlib.h>

/* Batch numbers travel as floats. */
enum { MAX_BATCH_NUMBER = 1 << 24 };

static const Option options[] = {
    {"mode", OPTION_CHOICE, offsetof(Settings, mode), "sync", "Which gradients the server waits for",
     .choices = "sync|backup|stale|async|coded"},
    {"tolerate", OPTION_INT, offsetof(Settings, n_tolerated), "1",
     "backup, coded: workers that a step can do without"},
    {"staleness", OPTION_INT, offsetof(Settings, staleness), "3",
     "stale: steps by which a worker may lead the slowest"},
    {0},
};

static bool check_options(const Job *job, Settings *settings)
{
    if (settings->n_workers < 1)
        return job_refuse(job, "a server and a worker need 2 ranks, and there is 1");
    if ((settings->mode == MODE_BACKUP || settings->mode == MODE_CODED) &&
        settings->n_tolerated >= settings->n_workers)
        return job_refuse(job, "--tolerate %d needs more than the %d workers (rank 0 is the server)",
                          settings->n_tolerated, settings->n_workers);
    if (settings->learner.n_steps > MAX_BATCH_NUMBER)
        return job_refuse(job, "--steps must be at most %d", MAX_BATCH_NUMBER);
    return learner_settle_batch(job, &settings->learner, settings->n_workers);
}

static void work(const Job *job, const Learner *learner)
{
    int n_values = learner->mlp.n_parameters + 1, n_samples = learner->columns.count;
    float *task = allocate(n_values, sizeof(float)), *reply = allocate(n_values, sizeof(float));
    for (;;) {
        MPI_Recv(task, n_values, MPI_FLOAT, 0, TAG_TASK, job->comm, MPI_STATUS_IGNORE);
        int batch_number = (int)task[n_values - 1];
        if (batch_number <= 0)
            break;
        vector_zero(n_values, reply);
        mlp_add_gradient(&learner->mlp, task, learner_records(learner, batch_number), n_samples, 1, reply);
        device_compute(&learner->device, job->rank, batch_number,
                       mlp_training_flops(&learner->mlp, n_samples));
        MPI_Send(reply, n_values, MPI_FLOAT, 0, TAG_REPLY, job->comm);
    }
    free(task);
    free(reply);
}

static bool run(Job *job, char **arguments)
{
    Settings settings = {.learner.device.flops_per_s = LEARNER_FLOPS_PER_S, .n_workers = job->size - 1};
    Learner *learner = &settings.learner;
    const OptionGroup groups[] = {
        LEARNER_OPTION_GROUPS(learner),
        {options, &settings},
        {checkpoint_options, &settings.checkpoints},
        {0},
    };
    if (!options_parse(job, arguments, groups) || !check_options(job, &settings))
        return false;
    bool is_server = job->rank == 0;
    bool succeeded =
        learner_load(job, learner, is_server ? (Range){0} : worker_columns(&settings, job->rank - 1), 1);
    if (succeeded && is_server)
        succeeded = serve(job, &settings);
    else if (succeeded)
        work(job, learner);
    learner_free(learner);
    return job_root_succeeded(job, succeeded);
}

int main(int argc, char **argv)
{
    return job_main("train-ps", argc, argv, run);
}
