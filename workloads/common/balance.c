#include "balance.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_GAIN 0.03

const Option balance_options[] = {
    {"rebalance-every", OPTION_INT, offsetof(Balance, every), "0",
     "Steps between moves of work from slow data-parallel replicas to fast ones; 0 never moves any"},
    {0},
};

Range balance_share(const Balance *balance, int replica)
{
    if (!balance->counts)
        return range_part(balance->n_items, balance->n_replicas, replica);
    Range share = {0, balance->counts[replica]};
    for (int earlier = 0; earlier < replica; earlier++)
        share.first += balance->counts[earlier];
    return share;
}

/* Every replica keeps one item, or its recovery would go unseen. */
static int count_by(const Balance *balance, double deadline_s, double item_time_s)
{
    return (int)fmax(1, fmin(floor(deadline_s / item_time_s) - balance->n_idle_slots, balance->n_items));
}

/* Bisects for the earliest time by which all items can be done, then takes back those in excess. */
static int *best_counts(const Balance *balance, const double *item_times_s)
{
    double early_s = 0, late_s = item_times_s[0] * (1.0 + balance->n_items + balance->n_idle_slots);
    for (int round = 0; round < 50; round++) {
        double middle_s = (early_s + late_s) / 2, n_done = 0;
        for (int replica = 0; replica < balance->n_replicas; replica++)
            n_done += count_by(balance, middle_s, item_times_s[replica]);
        *(n_done >= balance->n_items ? &late_s : &early_s) = middle_s;
    }
    int *counts = allocate(balance->n_replicas, sizeof *counts), n_left = balance->n_items;
    for (int replica = 0; replica < balance->n_replicas; replica++) {
        counts[replica] = count_by(balance, early_s, item_times_s[replica]);
        n_left -= counts[replica];
    }
    for (int replica = 0; replica < balance->n_replicas; replica++) {
        int extra = min_int(n_left, count_by(balance, late_s, item_times_s[replica]) - counts[replica]);
        counts[replica] += extra;
        n_left -= extra;
    }
    return counts;
}

static double finish_time_s(const Balance *balance, const int *counts, const double *item_times_s)
{
    double latest_s = 0;
    for (int replica = 0; replica < balance->n_replicas; replica++) {
        int count =
            counts ? counts[replica] : range_part(balance->n_items, balance->n_replicas, replica).count;
        latest_s = fmax(latest_s, (count + balance->n_idle_slots) * item_times_s[replica]);
    }
    return latest_s;
}

static bool adjust(Balance *balance, const double *item_times_s)
{
    for (int replica = 0; replica < balance->n_replicas; replica++)
        if (!isfinite(item_times_s[replica]) || item_times_s[replica] <= 0)
            return false;
    int *counts = best_counts(balance, item_times_s);
    double worthwhile_s = finish_time_s(balance, counts, item_times_s) * (1 + LEAST_GAIN);
    if (finish_time_s(balance, NULL, item_times_s) <= worthwhile_s) {
        free(counts);
        counts = NULL;
    } else if (finish_time_s(balance, balance->counts, item_times_s) <= worthwhile_s) {
        free(counts);
        return false;
    }
    bool changed = counts || balance->counts;
    free(balance->counts);
    balance->counts = counts;
    return changed;
}

bool balance_after_step(Balance *balance, MPI_Comm replicas, int step)
{
    if (!is_due(step, balance->every))
        return false;
    double item_time_s = balance->elapsed_s / balance->n_done;
    double *item_times_s = allocate(balance->n_replicas, sizeof *item_times_s);
    MPI_Allgather(&item_time_s, 1, MPI_DOUBLE, item_times_s, 1, MPI_DOUBLE, replicas);
    bool changed = adjust(balance, item_times_s);
    free(item_times_s);
    balance->elapsed_s = balance->n_done = 0;
    return changed;
}

void balance_free(Balance *balance)
{
    free(balance->counts);
}
