#include "sim/mpi/messages/watchdog.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/world.h"

#include <math.h>

static double (*began_waiting_s)(const Rank *rank);

static void bite(const Rank *rank, double since_s)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "the watchdog of rank %d on %s timed out after %g s in %s ", rank->index,
                    rank->host_name, world.recovery->watchdog_s, rank->call);
    rank->awaited.describe(rank->awaited.subject, text);
    ending_note_failure(since_s);
    ending_schedule(0, ENDING_ABORTED, rank, "%s", text->str);
}

/* One timer serves all ranks, so that a wait costs nothing to watch. */
static void inspect(Timer *timer)
{
    const Rank *longest = NULL;
    double since_s = INFINITY;
    for (const Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        double began_s = rank->life == RANK_ALIVE && rank->blocked ? began_waiting_s(rank) : INFINITY;
        if (began_s < since_s) {
            since_s = began_s;
            longest = rank;
        }
    }
    if (longest && since_s + world.recovery->watchdog_s <= world_now_s())
        bite(longest, since_s);
    else if (longest)
        events_set(world.events, timer, since_s + world.recovery->watchdog_s);
}

void watchdog_arm(double (*waiting_since_s)(const Rank *rank))
{
    static Timer timer = {inspect};
    began_waiting_s = waiting_since_s;
    if (!timer_is_set(&timer))
        events_set(world.events, &timer, world_now_s() + world.recovery->watchdog_s);
}
