#include "sim/fabric/running/aggregation.h"

static int job_height(const Fabric *fabric)
{
    const Node *nodes = fabric->topology->nodes;
    int hub = nodes[platform_node_of_rank(fabric->platform, 0)].first_hca;
    int height = 1;
    for (int rank = 1; rank < platform_ranks(fabric->platform); rank++) {
        Path path;
        tables_trace(fabric->tables, nodes[platform_node_of_rank(fabric->platform, rank)].first_hca, hub,
                     &path);
        height = MAX(height, path.length / 2);
    }
    return height;
}

void aggregation_climb(Fabric *fabric, int hca, Path *path)
{
    const Topology *topology = fabric->topology;
    if (!fabric->aggregation_height)
        fabric->aggregation_height = job_height(fabric);
    path->length = 1;
    path->channels[0] = 2 * topology->hcas[hca].link;
    for (int at = topology->hcas[hca].leaf; path->length < fabric->aggregation_height;) {
        const Port *first = NULL;
        const Port *usable = NULL;
        for (int i = topology->switches[at].n_ports - 1; i >= 0; i--) {
            const Port *port = &topology_ports(topology, at)[i];
            if (port->peer >= 0 && topology->switches[port->peer].level > topology->switches[at].level) {
                first = port;
                usable = fabric->router->unusable[port->channel / 2] ? usable : port;
            }
        }
        const Port *taken = fabric->config->sharp_rebuild && usable ? usable : first;
        if (!taken)
            break;
        if (taken != first)
            fabric->links[first->channel / 2].downed_by->hits++;
        path->channels[path->length++] = taken->channel;
        at = taken->peer;
    }
}
