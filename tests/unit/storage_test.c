#include "sim/base/random.h"
#include "sim/recovery/storage.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

enum { N_NODES = 5, N_JOBS = 40 };

typedef struct {
    Timer start;
    StorageTransfer transfer;
    double start_s, size_bytes, end_s, expected_end_s;
} Job;

static Events *events;
static Storage *storage;

static void begin(Timer *timer)
{
    storage_start(storage, &OWNER_OF(timer, Job, start)->transfer);
}

static void end(StorageTransfer *transfer)
{
    OWNER_OF(transfer, Job, transfer)->end_s = events->now_s;
}

static bool is_active(const Job *job, double time_s)
{
    return job->start_s <= time_s && isinf(job->expected_end_s);
}

/* The same sharing, by small ticks. */
static void integrate(Job *jobs, double shared_bytes_per_s, double node_bytes_per_s, double tick_s)
{
    for (int tick = 0, n_left = N_JOBS; n_left; tick++) {
        int loads[N_NODES] = {0}, n_busy = 0;
        for (const Job *job = jobs; job < jobs + N_JOBS; job++)
            if (is_active(job, tick * tick_s))
                n_busy += loads[job->transfer.node]++ == 0;
        for (Job *job = jobs; job < jobs + N_JOBS; job++) {
            if (!is_active(job, tick * tick_s))
                continue;
            job->size_bytes -=
                tick_s * fmin(node_bytes_per_s, shared_bytes_per_s / n_busy) / loads[job->transfer.node];
            if (job->size_bytes <= 0) {
                job->expected_end_s = (tick + 1) * tick_s;
                n_left--;
            }
        }
    }
}

Test(storage, transfers_end_when_a_plain_integration_says)
{
    for (int seed = 1; seed <= 5; seed++) {
        gsl_rng *random = random_stream_new(seed, "storage", 0);
        events = events_new();
        storage = storage_new(events, N_NODES, 250, 100);
        Job jobs[N_JOBS];
        for (Job *job = jobs; job < jobs + N_JOBS; job++) {
            double size_bytes = 1 + 60 * gsl_rng_uniform(random);
            *job = (Job){{begin},
                         {end, (int)gsl_rng_uniform_int(random, N_NODES), size_bytes},
                         2 * seed * gsl_rng_uniform(random),
                         size_bytes,
                         NAN,
                         INFINITY};
            events_set(events, &job->start, job->start_s);
        }
        events_run_until(events, 100);
        integrate(jobs, 250, 100, 1e-4);
        for (const Job *job = jobs; job < jobs + N_JOBS; job++)
            cr_assert_leq(fabs(job->end_s - job->expected_end_s), 5e-3, "%g against %g", job->end_s,
                          job->expected_end_s);
        storage_free(storage);
        events_free(events);
        gsl_rng_free(random);
    }
}
