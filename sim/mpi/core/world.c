#include "sim/mpi/core/world.h"

World world;

void world_populate(const int *nodes, int n_ranks)
{
    world.n_ranks = world.n_running = n_ranks;
    world.ranks = g_aligned_alloc(n_ranks, sizeof(Rank), _Alignof(Rank));
    world.mistakes = g_string_new(NULL);
    int n_nodes = platform_count(world.platform, PART_NODE);
    g_autofree int *occupants = g_new0(int, n_nodes);
    g_autofree char **host_names = g_new0(char *, n_nodes);
    g_autofree Endpoint *endpoints = g_new(Endpoint, n_ranks);
    for (int i = 0; i < n_ranks; i++) {
        int node = nodes[i];
        int slot = occupants[node]++;
        if (slot == 0)
            host_names[node] = platform_name(world.platform, (Part){PART_NODE, node});
        endpoints[i] = (Endpoint){node, slot, slot % platform_node_hcas(world.platform, node)};
        rank_init(&world.ranks[i], i, node, host_names[node]);
    }
    world.transport =
        transport_new(&world.stack, world.fabric, world.events, world.recorder, endpoints, n_ranks);
}
