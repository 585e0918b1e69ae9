#include "sim/mpi/core/finalize.h"

#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"

static int n_arrived;

static int count_missing(void)
{
    int n_failed;
    const int *failed = failures_known(&n_failed);
    int n_missing = world.n_ranks - n_arrived;
    for (int i = 0; i < n_failed; i++)
        n_missing -= world.ranks[failed[i]].phase != MPI_FINALIZED;
    return n_missing;
}

static void describe(const void *subject G_GNUC_UNUSED, GString *text)
{
    g_string_append_printf(text, "for %d more", count_missing());
}

bool finalize_rank(Rank *rank)
{
    rank_settle(rank);
    rank->phase = MPI_FINALIZED;
    n_arrived++;
    if (!rank->cut_off && count_missing() == 0)
        for (Rank *other = world.ranks; other < world.ranks + world.n_ranks; other++)
            rank_interrupt(other);
    while (!rank->cut_off && count_missing() > 0)
        rank_block(rank, G_MAXINT, (Awaited){describe, .heeds_failures = true});
    return !rank->cut_off;
}
