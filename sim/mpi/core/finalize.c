#include "sim/mpi/core/finalize.h"

#include "sim/mpi/core/world.h"

static int n_arrived;

static void describe(const void *subject, GString *text)
{
    (void)subject;
    g_string_append_printf(text, "for %d more", world.n_ranks - n_arrived);
}

static void release_everyone(void)
{
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++)
        rank_interrupt(rank);
}

bool finalize_rank(Rank *rank)
{
    rank_settle(rank);
    if (!rank->cut_off && ++n_arrived == world.n_ranks)
        release_everyone();
    else if (!rank->cut_off)
        rank_block(rank, G_MAXINT, (Awaited){describe});
    rank->phase = MPI_FINALIZED;
    return !rank->cut_off;
}
