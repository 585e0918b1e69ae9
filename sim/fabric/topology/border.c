#include "sim/fabric/topology/border.h"

static bool leads_down(const Topology *topology, int index, Port port)
{
    return port.peer >= 0 && topology->switches[port.peer].level < topology->switches[index].level;
}

/* `inside` marks leaves, and gains the switches above them. */
static GArray *find_border(const Topology *topology, bool *inside, bool shares_out)
{
    int n_shared = 0;
    for (int i = 0; i < topology->n_switches; i++) {
        int index = topology->lowest_first[i];
        const Port *ports = topology_ports(topology, index);
        int children[2] = {0, 0};
        for (int j = 0; j < topology->switches[index].n_ports; j++)
            if (leads_down(topology, index, ports[j]))
                children[inside[ports[j].peer]]++;
        if (children[true])
            inside[index] = !children[false] || (shares_out && n_shared++ % 2 == 0);
    }
    GArray *links = g_array_new(false, false, sizeof(int));
    for (int link = 0; link < topology->n_links; link++) {
        const LinkEnd *ends = topology->links[link].ends;
        if (ends[0].vertex >= 0 && inside[ends[0].vertex] != inside[ends[1].vertex])
            g_array_append_val(links, link);
    }
    return links;
}

static void mark_subtree(const Topology *topology, int index, bool *inside)
{
    inside[index] = true;
    const Port *ports = topology_ports(topology, index);
    for (int i = 0; i < topology->switches[index].n_ports; i++)
        if (leads_down(topology, index, ports[i]) && !inside[ports[i].peer])
            mark_subtree(topology, ports[i].peer, inside);
}

GArray *border_of_subtree(const Topology *topology, int root)
{
    g_autofree bool *inside = g_new0(bool, topology->n_switches);
    mark_subtree(topology, root, inside);
    return find_border(topology, inside, false);
}

GArray *border_of_nodes(const Topology *topology, const GArray *nodes)
{
    g_autofree bool *inside = g_new0(bool, topology->n_switches);
    for (guint i = 0; i < nodes->len; i++) {
        const Node *node = &topology->nodes[g_array_index(nodes, int, i)];
        for (int hca = node->first_hca; hca < node->first_hca + node->n_hcas; hca++)
            inside[topology->hcas[hca].leaf] = true;
    }
    return find_border(topology, inside, true);
}
