#include "collectives/layout.h"

#include <glib.h>

/* Numbers the nodes in order of their first rank, and returns how many there are. */
static int number_nodes(const int *nodes, int size, int *node_of)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int_hash, g_int_equal);
    for (int rank = 0; rank < size; rank++) {
        const int *known = g_hash_table_lookup(numbers, &nodes[rank]);
        node_of[rank] = known ? *known : (int)g_hash_table_size(numbers);
        if (!known)
            g_hash_table_insert(numbers, (gpointer)&nodes[rank], &node_of[rank]);
    }
    return (int)g_hash_table_size(numbers);
}

NodeLayout *node_layout_new(const int *nodes, int size, int n_rails)
{
    g_assert(size > 0 && n_rails > 0);
    NodeLayout *layout = g_malloc0(sizeof *layout + (4 * (size_t)size + 1 + n_rails) * sizeof(int));
    int *node_of = (int *)(layout + 1), *slot_of = node_of + size, *by_node = slot_of + size;
    int *node_start = by_node + size, *rails = node_start + size + 1;
    for (int rail = 0; rail < n_rails; rail++)
        rails[rail] = rail;
    int n_nodes = number_nodes(nodes, size, node_of);
    for (int rank = 0; rank < size; rank++)
        slot_of[rank] = node_start[node_of[rank] + 1]++;
    int ranks_per_node = size / n_nodes;
    for (int node = 0; node < n_nodes; node++) {
        if (node_start[node + 1] != ranks_per_node)
            ranks_per_node = 0;
        node_start[node + 1] += node_start[node];
    }
    bool consecutive = true;
    for (int rank = 0; rank < size; rank++) {
        int position = node_start[node_of[rank]] + slot_of[rank];
        by_node[position] = rank;
        consecutive &= position == rank;
    }
    *layout = (NodeLayout){.n_nodes = n_nodes,
                           .node_of = node_of,
                           .slot_of = slot_of,
                           .node_start = node_start,
                           .by_node = by_node,
                           .ranks_per_node = ranks_per_node,
                           .n_rails = MIN(n_rails, node_start[1]),
                           .rails = rails,
                           .consecutive = consecutive,
                           .rail_bytes_per_s = 25e9,
                           .inside_bytes_per_s = 240e9};
    return layout;
}

void node_layout_set_rails(NodeLayout *layout, const int *rail_of_rank)
{
    int *rails = (int *)layout->rails, n_found = 0;
    for (int slot = 0; slot < node_layout_ranks_on(layout, 0) && n_found < layout->n_rails; slot++) {
        int rail = rail_of_rank[node_layout_rank(layout, 0, slot)], known = 0;
        while (known < n_found && rails[known] != rail)
            known++;
        if (known == n_found)
            rails[n_found++] = rail;
    }
    layout->n_rails = n_found;
}

void node_layout_free(NodeLayout *layout)
{
    g_free(layout);
}
