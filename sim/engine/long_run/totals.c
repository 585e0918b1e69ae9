#include "sim/engine/long_run/totals.h"

#include "sim/engine/closing_records.h"
#include "sim/engine/long_run/prices.h"
#include "sim/mpi/core/world.h"

#include <math.h>

/* A rank computes and transfers in each step as it did in the samples, and waits for the rest of the time. */
static void total_rank(const GPtrArray *prices, double running_s, Rank *rank)
{
    for (guint i = 0; i < prices->len; i++) {
        const Price *price = prices->pdata[i];
        if (price->n_steps_run == 0)
            continue;
        const SampledRank *sampled = &g_array_index(price->sample->ranks, SampledRank, rank->index);
        rank->compute_s += sampled->compute_s * price->n_steps_run / price->n_sampled_steps;
        rank->transfer_s += sampled->transfer_s * price->n_steps_run / price->n_sampled_steps;
    }
    rank->wait_s = fmax(0, running_s - rank->compute_s - rank->transfer_s);
}

void totals_record(const GPtrArray *prices, const Allocation *allocation, double running_s, int n_samples)
{
    world_populate(allocation->nodes, allocation->n_ranks);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++)
        total_rank(prices, running_s, rank);
    closing_records_write(NULL);
    record(world.recorder,
           (Record){RECORD_FIGURE, .time_s = world_now_s(), .values = {n_samples}, .name = "extrapolated"});
    record_event(world.recorder, world_now_s(), "extrapolated", "job",
                 "the whole run, from %d short simulations of %u states of the cluster", n_samples,
                 prices->len);
}
