#include "sim/engine/placement.h"

#include "sim/fabric/reach.h"
#include "sim/mpi/core/disks.h"
#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/world.h"

static bool mend(Carry *carry, GString *moves)
{
    int n_nodes = platform_count(world.platform, PART_NODE);
    g_autofree NodeState *states = g_new(NodeState, n_nodes);
    g_autofree bool *reachable = fabric_reachable_nodes(world.fabric);
    for (int node = 0; node < n_nodes; node++)
        states[node] = nodes_is_down(node) || !reachable[node]       ? NODE_UNUSABLE
                       : nodes_crashed_since(node, carry->started_s) ? NODE_SUSPECT
                                                                     : NODE_SOUND;
    return allocation_mend(&carry->allocation, states, moves);
}

bool placement_renew(Carry *carry)
{
    g_autoptr(GString) moves = g_string_new(NULL);
    while (!mend(carry, moves)) {
        if (events_next_s(world.events) > world.runtime->time_limit_s)
            return false;
        events_run_until(world.events, events_next_s(world.events));
    }
    for (int node = 0; node < platform_count(world.platform, PART_NODE); node++)
        if (nodes_crashed_since(node, carry->started_s))
            disks_wipe_memory(node);
    record_event(world.recorder, world_now_s(), "restart", "job", "%s",
                 moves->len ? moves->str : "on the same nodes");
    return true;
}
