#include "../common/matrix.h"
#include "trainer.h"

#include <stdlib.h>

#define FORWARD_SHARE (1.0 / 3)

static int loss_index(const Trainer *trainer)
{
    return trainer->learner.mlp.n_parameters;
}

static void sum_over_ranks(const Trainer *trainer, float *values)
{
    MPI_Allreduce(MPI_IN_PLACE, values, trainer->n_values, MPI_FLOAT, MPI_SUM, trainer->job->comm);
}

static bool apply_update(Trainer *trainer)
{
    const Learner *learner = &trainer->learner;
    Range updated = trainer->updated;
    optimizer_update(&learner->optimizer, trainer->step, learner->n_steps, updated.count,
                     trainer->gradient + updated.first, trainer->moments,
                     trainer->parameters + updated.first);
    trainer->parameters[loss_index(trainer)] = trainer->gradient[loss_index(trainer)];
    return true;
}

static void combine_allreduce(Trainer *trainer)
{
    trainer_declare_compute(trainer, 1);
    sum_over_ranks(trainer, trainer->gradient);
}

/* The backward pass yields the last parameters' gradient first; each bucket travels while the next is made.
 */
static void combine_overlap(Trainer *trainer)
{
    int n_buckets = min_int(trainer->n_buckets, trainer->n_values);
    MPI_Request *requests = allocate(n_buckets, sizeof(MPI_Request));
    trainer_declare_compute(trainer, FORWARD_SHARE);
    for (int i = n_buckets - 1; i >= 0; i--) {
        Range bucket = range_part(trainer->n_values, n_buckets, i);
        trainer_declare_compute(trainer, (1 - FORWARD_SHARE) * bucket.count / trainer->n_values);
        MPI_Iallreduce(MPI_IN_PLACE, trainer->gradient + bucket.first, bucket.count, MPI_FLOAT, MPI_SUM,
                       trainer->job->comm, &requests[i]);
    }
    MPI_Waitall(n_buckets, requests, MPI_STATUSES_IGNORE);
    free(requests);
}

/* ZeRO stage 1 (Rajbhandari et al., 2020): a rank keeps the optimiser's state for its shard only. */
static void combine_sharded(Trainer *trainer)
{
    Range shard = trainer->updated;
    float *sum = allocate(shard.count, sizeof(float));
    trainer_declare_compute(trainer, 1);
    MPI_Reduce_scatter_block(trainer->gradient, sum, shard.count, MPI_FLOAT, MPI_SUM, trainer->job->comm);
    vector_copy(shard.count, sum, trainer->gradient + shard.first);
    free(sum);
}

static bool apply_sharded(Trainer *trainer)
{
    apply_update(trainer);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, trainer->parameters, trainer->updated.count, MPI_FLOAT,
                  trainer->job->comm);
    return true;
}

static float share_of_batch(const Trainer *trainer)
{
    return (float)trainer->n_samples / (float)trainer->learner.batch;
}

/* Local SGD (Stich, 2019): each rank follows its own samples, and now and then the ranks average. */
static void combine_local(Trainer *trainer)
{
    trainer_declare_compute(trainer, 1);
    vector_scale(trainer->n_values, 1 / share_of_batch(trainer), trainer->gradient);
}

static bool apply_local(Trainer *trainer)
{
    apply_update(trainer);
    if (!is_due(trainer->step, trainer->local_steps) && trainer->step < trainer->learner.n_steps)
        return false;
    vector_scale(trainer->n_values, share_of_batch(trainer), trainer->parameters);
    sum_over_ranks(trainer, trainer->parameters);
    return true;
}

static bool apply_top_k(Trainer *trainer)
{
    vector_copy(trainer->n_values, trainer->unsent, trainer->residual);
    return apply_update(trainer);
}

const Mode modes[] = {
    [MODE_ALLREDUCE] = {combine_allreduce, apply_update}, [MODE_OVERLAP] = {combine_overlap, apply_update},
    [MODE_SHARDED] = {combine_sharded, apply_sharded},    [MODE_LOCAL] = {combine_local, apply_local},
    [MODE_TOP_K] = {top_k_combine, apply_top_k},
};
