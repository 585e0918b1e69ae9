#include "sim/fabric/topology/topology.h"

Topology *topology_new(int n_nodes, int n_hcas, int n_switches, int n_links)
{
    Topology *topology = g_new0(Topology, 1);
    topology->nodes = g_new0(Node, n_nodes);
    topology->hcas = g_new0(Hca, n_hcas);
    topology->switches = g_new0(Switch, n_switches);
    topology->links = g_new0(Link, n_links);
    topology->text = g_string_chunk_new(4096);
    topology->node_names = g_hash_table_new(g_str_hash, g_str_equal);
    topology->switch_names = g_hash_table_new(g_str_hash, g_str_equal);
    return topology;
}

void topology_free(Topology *topology)
{
    if (!topology)
        return;
    g_free(topology->nodes);
    g_free(topology->hcas);
    g_free(topology->switches);
    g_free(topology->links);
    g_free(topology->ports);
    g_free(topology->lowest_first);
    g_string_chunk_free(topology->text);
    g_hash_table_unref(topology->node_names);
    g_hash_table_unref(topology->switch_names);
    g_free(topology);
}

static const char *enter_name(Topology *topology, GHashTable *names, const char *name, int index)
{
    char *kept = g_string_chunk_insert(topology->text, name);
    g_hash_table_insert(names, kept, GINT_TO_POINTER(index + 1));
    return kept;
}

void topology_name_node(Topology *topology, int index, const char *name)
{
    topology->nodes[index].name = enter_name(topology, topology->node_names, name, index);
}

int topology_add_node(Topology *topology, const char *name)
{
    int index = topology->n_nodes++;
    topology->nodes[index].first_hca = topology->n_hcas;
    topology_name_node(topology, index, name);
    return index;
}

int topology_add_hca(Topology *topology, const char *device)
{
    int node = topology->n_nodes - 1;
    topology->nodes[node].n_hcas++;
    topology->hcas[topology->n_hcas] =
        (Hca){g_string_chunk_insert_const(topology->text, device), .node = node};
    return topology->n_hcas++;
}

int topology_add_switch(Topology *topology, const char *name)
{
    int index = topology->n_switches++;
    topology->switches[index].name = enter_name(topology, topology->switch_names, name, index);
    return index;
}

void topology_alias_switch(Topology *topology, int index, const char *alias)
{
    if (!g_hash_table_contains(topology->switch_names, alias))
        enter_name(topology, topology->switch_names, alias, index);
}

int topology_add_link(Topology *topology, LinkEnd first, LinkEnd second, int lanes, Generation generation)
{
    int index = topology->n_links++;
    topology->links[index] =
        (Link){{first, second}, lanes, generation, lanes * generation_lane_bytes_per_s(generation)};
    topology->switches[second.vertex].n_ports++;
    if (first.vertex >= 0) {
        topology->switches[first.vertex].n_ports++;
    } else {
        topology->hcas[~first.vertex].link = index;
        topology->hcas[~first.vertex].leaf = second.vertex;
        topology->switches[second.vertex].n_hcas++;
    }
    return index;
}

static void lay_out_ports(Topology *topology)
{
    int n_ports = 0;
    for (int i = 0; i < topology->n_switches; i++) {
        topology->switches[i].first_port = n_ports;
        n_ports += topology->switches[i].n_ports;
        topology->switches[i].n_ports = 0;
    }
    topology->ports = g_new(Port, n_ports);
    for (int channel = 0; channel < 2 * topology->n_links; channel++) {
        int vertex = topology_channel_source(topology, channel).vertex;
        if (vertex < 0)
            continue;
        Switch *owner = &topology->switches[vertex];
        topology->ports[owner->first_port + owner->n_ports++] =
            (Port){channel, topology_channel_source(topology, channel ^ 1).vertex};
    }
}

/* Real spines often carry a few service nodes, which must not make leaves of them. */
static bool is_leaf(const Topology *topology, int index)
{
    const Switch *candidate = &topology->switches[index];
    const Port *ports = topology_ports(topology, index);
    for (int i = 0; i < candidate->n_ports; i++)
        if (ports[i].peer >= 0 && topology->switches[ports[i].peer].n_hcas > 2 * candidate->n_hcas)
            return false;
    return candidate->n_hcas > 0;
}

static void find_levels(Topology *topology)
{
    g_autofree int *queue = g_new(int, topology->n_switches);
    int length = 0;
    for (int i = 0; i < topology->n_switches; i++) {
        if (is_leaf(topology, i)) {
            topology->switches[i].level = 1;
            queue[length++] = i;
        }
    }
    for (int head = 0; head < length; head++) {
        const Switch *lower = &topology->switches[queue[head]];
        const Port *ports = topology_ports(topology, queue[head]);
        topology->n_levels = lower->level;
        for (int i = 0; i < lower->n_ports; i++) {
            if (ports[i].peer >= 0 && !topology->switches[ports[i].peer].level) {
                topology->switches[ports[i].peer].level = lower->level + 1;
                queue[length++] = ports[i].peer;
            }
        }
    }
}

static int compare_heights(const void *a, const void *b, void *topology)
{
    return topology_is_above(topology, *(const int *)a, *(const int *)b) ? 1 : -1;
}

void topology_seal(Topology *topology)
{
    lay_out_ports(topology);
    find_levels(topology);
    topology->lowest_first = g_new(int, topology->n_switches);
    for (int i = 0; i < topology->n_switches; i++) {
        topology->switches[i].level = MAX(topology->switches[i].level, 1);
        topology->lowest_first[i] = i;
    }
    qsort_r(topology->lowest_first, topology->n_switches, sizeof(int), compare_heights, topology);
}
