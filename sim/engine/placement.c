#include "sim/engine/placement.h"

#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/world.h"

static int take_spare(Carry *carry, bool *in_use)
{
    int limit = world.recovery->spares;
    if (limit != PARAM_UNSET && carry->n_spares_used >= limit)
        return -1;
    for (int node = 0; node < platform_count(world.platform, PART_NODE); node++) {
        if (in_use[node] || nodes_is_down(node) || nodes_crashed_since(node, carry->started_s))
            continue;
        in_use[node] = true;
        carry->n_spares_used++;
        return node;
    }
    return -1;
}

static void replace(Carry *carry, int node, int spare, GString *moves)
{
    for (int i = 0; i < carry->n_ranks; i++)
        if (carry->nodes[i] == node)
            carry->nodes[i] = spare;
    g_autofree char *old_name = platform_name(world.platform, (Part){PART_NODE, node});
    g_autofree char *new_name = platform_name(world.platform, (Part){PART_NODE, spare});
    g_string_append_printf(moves, "%s%s replaces %s", moves->len ? ", " : "", new_name, old_name);
}

/* False while a node of the job is down and has no spare. */
static bool mend(Carry *carry, bool *in_use, GString *moves)
{
    bool whole = true;
    for (int i = 0; i < carry->n_ranks; i++) {
        int node = carry->nodes[i];
        if (!nodes_is_down(node) && !nodes_crashed_since(node, carry->started_s))
            continue;
        int spare = take_spare(carry, in_use);
        if (spare >= 0)
            replace(carry, node, spare, moves);
        else
            whole &= !nodes_is_down(node);
    }
    return whole;
}

bool placement_renew(Carry *carry)
{
    g_autofree bool *in_use = g_new0(bool, platform_count(world.platform, PART_NODE));
    for (int i = 0; i < carry->n_ranks; i++)
        in_use[carry->nodes[i]] = true;
    g_autoptr(GString) moves = g_string_new(NULL);
    while (!mend(carry, in_use, moves)) {
        if (events_next_s(world.events) > world.runtime->time_limit_s)
            return false;
        events_run_until(world.events, events_next_s(world.events));
    }
    record_event(world.recorder, world_now_s(), "restart", "job", "%s",
                 moves->len ? moves->str : "on the same nodes");
    return true;
}
