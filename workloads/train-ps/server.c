#include "server.h"

#include "../common/matrix.h"
#include "gradient_code.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    float *task;
    float *reply;
    MPI_Request send;
    int batch_number; /* of its last task */
    int version;      /* the step whose parameters that task held */
} Worker;

typedef struct {
    const Job *job;
    const Settings *settings;
    int n_values;
    int step;          /* the last one done */
    float *parameters; /* and then the optimiser's moments */
    Worker *workers;
    Range *columns;
    MPI_Request *replies; /* MPI_REQUEST_NULL for an idle worker */

    float *sum; /* of the replies that count towards the next step */
    int n_samples;
    int total_staleness;
} Server;

Range worker_columns(const Settings *settings, int worker)
{
    return code_columns(settings->learner.batch, settings->n_workers,
                        settings->mode == MODE_CODED ? settings->n_tolerated : 0, worker);
}

static bool is_idle(const Server *server, int index)
{
    return server->replies[index] == MPI_REQUEST_NULL;
}

/* Does not block, so that a worker behind a dead link holds up no other. */
static void give_task(Server *server, int index, int batch_number)
{
    Worker *worker = &server->workers[index];
    MPI_Wait(&worker->send, MPI_STATUS_IGNORE);
    worker->batch_number = batch_number;
    worker->version = server->step;
    vector_copy(server->n_values - 1, server->parameters, worker->task);
    worker->task[server->n_values - 1] = (float)batch_number;
    if (batch_number > 0)
        MPI_Irecv(worker->reply, server->n_values, MPI_FLOAT, index + 1, TAG_REPLY, server->job->comm,
                  &server->replies[index]);
    MPI_Isend(worker->task, server->n_values, MPI_FLOAT, index + 1, TAG_TASK, server->job->comm,
              &worker->send);
}

static int await_reply(Server *server)
{
    int index;
    MPI_Waitany(server->settings->n_workers, server->replies, &index, MPI_STATUS_IGNORE);
    return index;
}

static void add_reply(Server *server, int index)
{
    vector_add_scaled(server->n_values, 1, server->workers[index].reply, server->sum);
    server->n_samples += server->columns[index].count;
    server->total_staleness += server->step - server->workers[index].version;
}

/* Returns how many workers it put in `chosen`, or 0 if the step needs more replies. */
static int choose_replies(const Server *server, const bool *replied, int n_replied, int *chosen)
{
    const Settings *settings = server->settings;
    if (settings->mode == MODE_CODED)
        return code_decode(settings->learner.batch, settings->n_workers, server->columns, replied, chosen);
    if (n_replied < settings->n_workers - (settings->mode == MODE_BACKUP ? settings->n_tolerated : 0))
        return 0;
    int n_chosen = 0;
    for (int index = 0; index < settings->n_workers; index++)
        if (replied[index])
            chosen[n_chosen++] = index;
    return n_chosen;
}

/* Only gradients of the newest parameters count. They are summed in a fixed order, not that of arrival. */
static void collect_fresh(Server *server)
{
    int n_workers = server->settings->n_workers, n_replied = 0, n_chosen = 0;
    bool *replied = allocate(n_workers, sizeof *replied);
    int *chosen = allocate(n_workers, sizeof *chosen);
    for (int index = 0; index < n_workers; index++)
        if (is_idle(server, index))
            give_task(server, index, server->step + 1);
    while (n_chosen == 0) {
        int index = await_reply(server);
        if (server->workers[index].version < server->step) {
            give_task(server, index, server->step + 1);
            continue;
        }
        replied[index] = true;
        n_chosen = choose_replies(server, replied, ++n_replied, chosen);
    }
    for (int i = 0; i < n_chosen; i++)
        add_reply(server, chosen[i]);
    free(replied);
    free(chosen);
}

/* Each worker goes through its own batches, at most `staleness` ahead of the slowest (Ho et al., 2013). */
static void release_workers(Server *server)
{
    const Settings *settings = server->settings;
    int fewest_done = server->workers[0].batch_number;
    for (int index = 0; index < settings->n_workers; index++)
        fewest_done = min_int(fewest_done, server->workers[index].batch_number - !is_idle(server, index));
    for (int index = 0; index < settings->n_workers; index++) {
        int n_done = server->workers[index].batch_number;
        if (is_idle(server, index) &&
            (settings->mode == MODE_ASYNC || n_done - fewest_done <= settings->staleness))
            give_task(server, index, n_done + 1);
    }
}

/* A step takes as many gradients as there are workers, from whichever send them. */
static void collect_any(Server *server)
{
    for (int i = 0; i < server->settings->n_workers; i++) {
        release_workers(server);
        add_reply(server, await_reply(server));
    }
}

static void take_step(Server *server)
{
    const Settings *settings = server->settings;
    const Learner *learner = &settings->learner;
    bool allows_stale = settings->mode == MODE_STALE || settings->mode == MODE_ASYNC;
    vector_zero(server->n_values, server->sum);
    server->n_samples = server->total_staleness = 0;
    (allows_stale ? collect_any : collect_fresh)(server);

    server->step++;
    vector_scale(server->n_values, 1.0f / (float)server->n_samples, server->sum);
    optimizer_update(&learner->optimizer, server->step, learner->n_steps, server->n_values - 1, server->sum,
                     server->parameters + server->n_values - 1, server->parameters);
    char metrics[64];
    int length = snprintf(metrics, sizeof metrics, " loss=%.9g", server->sum[server->n_values - 1]);
    if (allows_stale)
        snprintf(metrics + length, sizeof metrics - length, " staleness=%.4g",
                 (double)server->total_staleness / settings->n_workers);
    learner_report(server->job, learner, MPI_COMM_SELF, server->step, server->n_samples, server->parameters,
                   metrics);
}

static void hire_workers(Server *server)
{
    int n_workers = server->settings->n_workers;
    server->workers = allocate(n_workers, sizeof *server->workers);
    server->columns = allocate(n_workers, sizeof *server->columns);
    server->replies = allocate(n_workers, sizeof(MPI_Request));
    for (int index = 0; index < n_workers; index++) {
        server->workers[index] =
            (Worker){allocate(server->n_values, sizeof(float)), allocate(server->n_values, sizeof(float)),
                     MPI_REQUEST_NULL, server->step};
        server->columns[index] = worker_columns(server->settings, index);
        server->replies[index] = MPI_REQUEST_NULL;
    }
}

static void dismiss_workers(Server *server)
{
    int n_workers = server->settings->n_workers;
    MPI_Waitall(n_workers, server->replies, MPI_STATUSES_IGNORE);
    for (int index = 0; index < n_workers; index++) {
        give_task(server, index, 0);
        MPI_Wait(&server->workers[index].send, MPI_STATUS_IGNORE);
        free(server->workers[index].task);
        free(server->workers[index].reply);
    }
    free(server->workers);
    free(server->columns);
    free(server->replies);
}

bool serve(const Job *job, const Settings *settings)
{
    const Learner *learner = &settings->learner;
    size_t n_floats = (size_t)(1 + OPTIMIZER_MOMENTS) * learner->mlp.n_parameters;
    Server server = {job, settings, learner->mlp.n_parameters + 1,
                     .parameters = allocate(n_floats, sizeof(float))};
    server.sum = allocate(server.n_values, sizeof(float));
    mlp_initialise(&learner->mlp, learner->device.seed, server.parameters);

    Job alone = job_alone(job);
    Checkpoint checkpoint = {&alone, &settings->checkpoints, .state = server.parameters,
                             .shared_bytes = n_floats * sizeof(float)};
    learner_describe(learner, "any mode", &checkpoint);
    bool resumed = checkpoint_resume(&checkpoint, &server.step);
    hire_workers(&server);
    while (resumed && server.step < checkpoint_last_step(&settings->checkpoints, learner->n_steps)) {
        take_step(&server);
        checkpoint_after_step(&checkpoint, server.step, learner->n_steps);
    }
    dismiss_workers(&server);
    free(server.parameters);
    free(server.sum);
    return resumed;
}
