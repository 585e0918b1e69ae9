#include "sim/fabric/reach.h"

#include "sim/fabric/running/state.h"

enum { CUT_OFF = -1 };

static int find_island(int *parents, int index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* A forest in which switches that active links join share a root. */
static int *join_switches(const Fabric *fabric)
{
    const Topology *topology = fabric->topology;
    int *parents = g_new(int, topology->n_switches);
    for (int i = 0; i < topology->n_switches; i++)
        parents[i] = i;
    for (int link = 0; link < topology->n_links; link++) {
        const LinkEnd *ends = topology->links[link].ends;
        if (ends[0].vertex < 0 || fabric->links[link].phase != LINK_ACTIVE)
            continue;
        int root = find_island(parents, ends[1].vertex);
        parents[find_island(parents, ends[0].vertex)] = root;
    }
    return parents;
}

static int island_of(const Fabric *fabric, int *parents, int node, int rail)
{
    const Hca *hca = &fabric->topology->hcas[fabric->node_hcas[node].first + rail];
    return fabric->links[hca->link].phase == LINK_ACTIVE ? find_island(parents, hca->leaf) : CUT_OFF;
}

/* False if no node has this rail. */
static bool check_rail(const Fabric *fabric, int *parents, int rail, bool *reachable)
{
    const Topology *topology = fabric->topology;
    g_autofree int *sizes = g_new0(int, topology->n_switches);
    int largest = 0;
    bool exists = false;
    for (int node = 0; node < topology->n_nodes; node++) {
        int island = rail < fabric->node_hcas[node].count ? island_of(fabric, parents, node, rail) : CUT_OFF;
        if (island != CUT_OFF && ++sizes[island] > sizes[largest])
            largest = island;
    }
    for (int node = 0; node < topology->n_nodes; node++) {
        if (rail >= fabric->node_hcas[node].count)
            continue;
        exists = true;
        reachable[node] &= island_of(fabric, parents, node, rail) == largest;
    }
    return exists;
}

bool *fabric_reachable_nodes(const Fabric *fabric)
{
    bool *reachable = g_new(bool, fabric->topology->n_nodes);
    for (int node = 0; node < fabric->topology->n_nodes; node++)
        reachable[node] = true;
    g_autofree int *parents = join_switches(fabric);
    int rail = 0;
    while (fabric->n_inactive && check_rail(fabric, parents, rail, reachable))
        rail++;
    return reachable;
}
