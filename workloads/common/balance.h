/* Shares work among data-parallel replicas by their measured speeds, as FALCON's micro-batch adjustment does
 * (Wu et al., 2024). */
#pragma once

#include "options.h"

typedef struct {
    int every;
    int n_replicas;
    int n_items;
    int n_idle_slots; /* a replica takes as long as this many items more: its pipeline's bubble */
    int *counts;      /* of each replica; NULL while the shares are even */
    double elapsed_s; /* this replica's compute since the last adjustment, */
    double n_done;    /* and the items that it covers */
} Balance;

extern const Option balance_options[];

/* For timing compute. It stands still when there is no rebalancing, which saves reading the clock. */
static inline double balance_clock_s(const Balance *balance)
{
    return balance->every ? MPI_Wtime() : 0;
}

Range balance_share(const Balance *balance, int replica);

/* Collective over `replicas`: if an adjustment is due, adopts the shares that end soonest, unless they would
 * gain too little to tell from noise. Returns whether the shares changed. */
bool balance_after_step(Balance *balance, MPI_Comm replicas, int step);

void balance_free(Balance *balance);
