#include "sim/mpi/core/nodes.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"

#include <math.h>

typedef struct {
    Cause *cause;
    Part part;
    double slowdown; /* INFINITY for a crash */
} Effect;

static GArray *effects;
static double *crashed_s;           /* by node */
static int *first_rank, *next_rank; /* the ranks of each node, ending with -1 */

static void for_each_rank(Part part, void (*visit)(Rank *rank, const Effect *effect), const Effect *effect)
{
    if (!world.ranks)
        return;
    if (part.kind == PART_RANK)
        visit(&world.ranks[part.index], effect);
    for (int i = part.kind == PART_NODE ? first_rank[part.index] : -1; i >= 0; i = next_rank[i])
        visit(&world.ranks[i], effect);
}

static void update_slowdown(Rank *rank, const Effect *changed)
{
    (void)changed;
    double slowdown = 1;
    g_clear_slist(&rank->slowed_by, NULL);
    for (guint i = 0; i < effects->len; i++) {
        const Effect *effect = &g_array_index(effects, Effect, i);
        if (isinf(effect->slowdown) ||
            effect->part.index != (effect->part.kind == PART_RANK ? rank->index : rank->node))
            continue;
        slowdown *= effect->slowdown;
        rank->slowed_by = g_slist_prepend(rank->slowed_by, effect->cause);
    }
    rank_set_slowdown(rank, slowdown);
}

static double time_until_heartbeat_is_missed_s(void)
{
    return fmax(0, world.recovery->detect_delay_s - fmod(world_now_s(), world.recovery->heartbeat_s));
}

static void kill_rank(Rank *rank, const Effect *effect)
{
    if (rank->life > RANK_ALIVE)
        return;
    effect->cause->hits++;
    if (effect->part.kind == PART_RANK) {
        ending_crash_now(rank, SIGKILL);
        return;
    }
    rank_stop(rank, RANK_DEAD);
    transport_close(world.transport, rank->index);
    if (!failures_report(rank, time_until_heartbeat_is_missed_s(), "was lost with its node"))
        ending_schedule(world.recovery->detect_delay_s, ENDING_ABORTED, rank,
                        "the launcher lost contact with %s, where rank %d ran", rank->host_name, rank->index);
}

static void crash(void *self, Cause *cause, Part part)
{
    (void)self;
    Effect effect = {cause, part, INFINITY};
    if (part.kind == PART_NODE) {
        g_array_append_val(effects, effect);
        crashed_s[part.index] = world_now_s();
    }
    for_each_rank(part, kill_rank, &effect);
}

static void release(void *self, Cause *cause)
{
    (void)self;
    for (guint i = effects->len; i-- > 0;) {
        Effect effect = g_array_index(effects, Effect, i);
        if (effect.cause != cause)
            continue;
        g_array_remove_index(effects, i);
        for_each_rank(effect.part, update_slowdown, &effect);
    }
}

static void slow(void *self, Cause *cause, Part part, double slowdown)
{
    release(self, cause);
    Effect effect = {cause, part, slowdown};
    g_array_append_val(effects, effect);
    for_each_rank(part, update_slowdown, &effect);
}

JobHooks nodes_hooks(void)
{
    int n_nodes = platform_count(world.platform, PART_NODE);
    effects = g_array_new(false, false, sizeof(Effect));
    crashed_s = g_new(double, n_nodes);
    first_rank = g_new(int, n_nodes);
    for (int node = 0; node < n_nodes; node++) {
        crashed_s[node] = -INFINITY;
        first_rank[node] = -1;
    }
    return (JobHooks){.crash = crash, .slow = slow, .release = release};
}

void nodes_take_ranks(void)
{
    next_rank = g_renew(int, next_rank, world.n_ranks);
    for (int node = 0; node < platform_count(world.platform, PART_NODE); node++)
        first_rank[node] = -1;
    for (int i = world.n_ranks - 1; i >= 0; i--) {
        next_rank[i] = first_rank[world.ranks[i].node];
        first_rank[world.ranks[i].node] = i;
    }
    for (Rank *rank = world.ranks; effects->len && rank < world.ranks + world.n_ranks; rank++)
        update_slowdown(rank, NULL);
}

bool nodes_has_ranks(int node)
{
    return first_rank[node] >= 0;
}

double nodes_slowdown(int node)
{
    double slowdown = 1;
    for (guint i = 0; i < effects->len; i++) {
        const Effect *effect = &g_array_index(effects, Effect, i);
        if (effect->part.kind == PART_NODE && effect->part.index == node)
            slowdown *= effect->slowdown;
    }
    return slowdown;
}

bool nodes_is_down(int node)
{
    for (guint i = 0; i < effects->len; i++) {
        const Effect *effect = &g_array_index(effects, Effect, i);
        if (isinf(effect->slowdown) && effect->part.index == node)
            return true;
    }
    return false;
}

bool nodes_crashed_since(int node, double time_s)
{
    return crashed_s[node] >= time_s;
}
