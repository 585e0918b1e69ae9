#include "sim/recovery/allocation.h"

enum { NO_NODE = -1 };

bool *allocation_find_spares(const Allocation *allocation, const NodeState *states)
{
    const Platform *platform = allocation->platform;
    bool *is_spare = g_new0(bool, platform_count(platform, PART_NODE));
    int n_idle;
    const int *idle = platform_spare_nodes(platform, &n_idle);
    if (allocation->n_spares != PARAM_UNSET)
        n_idle = MIN(n_idle, allocation->n_spares);
    for (int i = 0; i < n_idle; i++)
        is_spare[idle[i]] = states[idle[i]] == NODE_SOUND;
    for (int rank = 0; rank < allocation->n_ranks; rank++) {
        int home = platform_node_of_rank(platform, rank);
        is_spare[home] = states[home] == NODE_SOUND;
    }
    for (int rank = 0; rank < allocation->n_ranks; rank++)
        is_spare[allocation->nodes[rank]] = false;
    return is_spare;
}

static int take_spare(const Allocation *allocation, bool *is_spare)
{
    for (int node = 0; node < platform_count(allocation->platform, PART_NODE); node++) {
        if (is_spare[node]) {
            is_spare[node] = false;
            return node;
        }
    }
    return NO_NODE;
}

static void replace(Allocation *allocation, int node, int spare, GString *moves)
{
    for (int rank = 0; rank < allocation->n_ranks; rank++)
        if (allocation->nodes[rank] == node)
            allocation->nodes[rank] = spare;
    g_autofree char *old_name = platform_name(allocation->platform, (Part){PART_NODE, node});
    g_autofree char *new_name = platform_name(allocation->platform, (Part){PART_NODE, spare});
    g_string_append_printf(moves, "%s%s replaces %s", moves->len ? ", " : "", new_name, old_name);
}

/* False if the spares ran out. */
static bool replace_all(Allocation *allocation, const NodeState *states, NodeState state, bool *is_spare,
                        GString *moves)
{
    for (int rank = 0; rank < allocation->n_ranks; rank++) {
        if (states[allocation->nodes[rank]] != state)
            continue;
        int spare = take_spare(allocation, is_spare);
        if (spare == NO_NODE)
            return false;
        replace(allocation, allocation->nodes[rank], spare, moves);
    }
    return true;
}

bool allocation_mend(Allocation *allocation, const NodeState *states, GString *moves)
{
    g_autofree bool *is_spare = allocation_find_spares(allocation, states);
    if (!replace_all(allocation, states, NODE_UNUSABLE, is_spare, moves))
        return false;
    replace_all(allocation, states, NODE_SUSPECT, is_spare, moves);
    return true;
}
