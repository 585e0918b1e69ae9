/* A rank's own part of a step: fetching its samples, and their gradient. */
#include "../common/matrix.h"
#include "trainer.h"

#include <stdlib.h>

enum { TAG_SAMPLES = 1 };

static Range overlap(Range a, Range b)
{
    int first = max_int(a.first, b.first);
    return (Range){first, min_int(a.first + a.count, b.first + b.count) - first};
}

/* With uneven shares, a rank computes on samples that others hold. The batch stays the same. */
static uint8_t *exchange_records(const Trainer *trainer, Range share)
{
    const Job *job = trainer->job;
    const Learner *learner = &trainer->learner;
    int size = (int)record_bytes(learner->train.n_pixels), n_requests = 0;
    const uint8_t *held = learner_records(learner, trainer->step);
    uint8_t *records = allocate(share.count, size);
    MPI_Request *requests = allocate(2 * (size_t)job->size, sizeof(MPI_Request));
    Range peer_share = {0};
    for (int peer = 0; peer < job->size; peer++) {
        peer_share = (Range){peer_share.first + peer_share.count, trainer->balance.counts[peer]};
        Range in = overlap(share, range_part(learner->batch, job->size, peer));
        Range out = overlap(peer_share, learner->columns);
        if (in.count > 0)
            MPI_Irecv(records + (in.first - share.first) * size, in.count * size, MPI_BYTE, peer, TAG_SAMPLES,
                      job->comm, &requests[n_requests++]);
        if (out.count > 0)
            MPI_Isend(held + (out.first - learner->columns.first) * size, out.count * size, MPI_BYTE, peer,
                      TAG_SAMPLES, job->comm, &requests[n_requests++]);
    }
    MPI_Waitall(n_requests, requests, MPI_STATUSES_IGNORE);
    free(requests);
    return records;
}

void trainer_compute_gradient(Trainer *trainer)
{
    const Learner *learner = &trainer->learner;
    Range share = balance_share(&trainer->balance, trainer->job->rank);
    uint8_t *exchanged = trainer->balance.counts ? exchange_records(trainer, share) : NULL;
    double start_s = balance_clock_s(&trainer->balance);
    vector_zero(trainer->n_values, trainer->gradient);
    mlp_add_gradient(&learner->mlp, trainer->parameters,
                     exchanged ? exchanged : learner_records(learner, trainer->step), share.count,
                     1.0f / (float)learner->batch, trainer->gradient);
    trainer->balance.elapsed_s += balance_clock_s(&trainer->balance) - start_s;
    trainer->balance.n_done += share.count;
    trainer->n_samples = share.count;
    free(exchanged);
}

void trainer_declare_compute(Trainer *trainer, double share)
{
    const Learner *learner = &trainer->learner;
    double start_s = balance_clock_s(&trainer->balance);
    device_compute(&learner->device, trainer->job->rank, trainer->step,
                   share * mlp_training_flops(&learner->mlp, trainer->n_samples));
    trainer->balance.elapsed_s += balance_clock_s(&trainer->balance) - start_s;
}
