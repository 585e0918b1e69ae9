/* ftree is d-mod-k (Zahavi, 2010): among the ports that lead nearer, a switch takes number
 * (destination / stride) mod their count. min-hop and up/down take the one with the fewest destinations. */
#include "sim/fabric/routing/tables.h"

#include "sim/base/error.h"
#include "sim/fabric/routing/distances.h"

#include <string.h>

enum { MOST_ENTRIES = 1 << 27, LONGEST_STRIDE = 1 << 14 };

static void number_adapters(Tables *tables)
{
    const Topology *topology = tables->topology;
    tables->positions = g_new(int, topology->n_hcas);
    int position = 0;
    for (int i = 0; i < topology->n_switches; i++) {
        int index = topology->lowest_first[i];
        const Port *ports = topology_ports(topology, index);
        for (int j = 0; j < topology->switches[index].n_ports; j++)
            if (ports[j].peer < 0)
                tables->positions[~ports[j].peer] = position++;
    }
}

static bool leads_up(const Topology *topology, int index, Port port)
{
    return port.peer >= 0 && topology->switches[port.peer].level > topology->switches[index].level;
}

/* A switch's stride is the product of the numbers of parents on the way up to it. */
static void find_strides(Tables *tables)
{
    const Topology *topology = tables->topology;
    int *strides = tables->strides = g_new0(int, topology->n_switches);
    g_autofree int *last_child = g_new0(int, topology->n_switches);
    for (int i = 0; i < topology->n_switches; i++) {
        int index = topology->lowest_first[i];
        const Port *ports = topology_ports(topology, index);
        int n_parents = 0;
        for (int j = 0; j < topology->switches[index].n_ports; j++) {
            if (leads_up(topology, index, ports[j]) && last_child[ports[j].peer] != index + 1) {
                last_child[ports[j].peer] = index + 1;
                n_parents++;
            }
        }
        strides[index] = CLAMP(strides[index], 1, LONGEST_STRIDE);
        for (int j = 0; j < topology->switches[index].n_ports; j++)
            if (leads_up(topology, index, ports[j]))
                strides[ports[j].peer] = MAX(strides[ports[j].peer], strides[index] * n_parents);
    }
}

static Tables *new_without_entries(const Topology *topology, Routing routing)
{
    Tables *tables = g_new0(Tables, 1);
    tables->topology = topology;
    tables->routing = routing;
    number_adapters(tables);
    find_strides(tables);
    return tables;
}

static void fill_by_level(Tables *tables, const TreeShape *wired)
{
    const Topology *topology = tables->topology;
    tables->places = g_new(TreePlace, topology->n_switches);
    tables->by_level = g_malloc0_n(topology->n_hcas, sizeof *tables->by_level);
    for (int level = 0, index = 0, stride = 1, span = 1; level < wired->n_levels; level++) {
        int children = wired->children[level];
        int cables = wired->cables[level];
        int uplinks = level + 1 < wired->n_levels ? wired->parents[level + 1] * wired->cables[level + 1] : 1;
        stride *= wired->parents[level];
        for (int first = index; index < topology->n_switches && topology->switches[index].level == level + 1;
             index++)
            tables->places[index] = (TreePlace){level, (index - first) / stride};
        for (int hca = 0; hca < topology->n_hcas; hca++) {
            int position = tables->positions[hca];
            tables->by_level[hca][level] = (TreeEntry){
                .subtree = position / span / children,
                .port_down = (uint16_t)(position / span % children + position / stride % cables * children),
                .port_up = (uint16_t)(children * cables + position / stride % uplinks)};
        }
        span *= children;
    }
}

static int least_loaded(const int *choices, int count, int *loads)
{
    int best = choices[0];
    for (int i = 1; i < count; i++)
        if (loads[choices[i]] < loads[best])
            best = choices[i];
    loads[best]++;
    return best;
}

/* Routes the adapters of one switch. `loads` counts the destinations of every port. */
static void fill_for_leaf(Tables *tables, int leaf, int *loads)
{
    const Topology *topology = tables->topology;
    g_autofree Distance *distances = g_new(Distance, topology->n_switches);
    g_autofree int *choices = g_new(int, NO_PORT);
    distances_find(topology, NULL, tables->routing != ROUTING_MIN_HOP, leaf, distances);
    bool balances = tables->routing == ROUTING_MIN_HOP || tables->routing == ROUTING_UP_DOWN;
    const Port *ports = topology_ports(topology, leaf);
    for (int index = 0; index < topology->n_switches; index++) {
        int count = distances_next_ports(topology, NULL, distances, index, choices);
        for (int i = 0; i < topology->switches[leaf].n_ports; i++) {
            int hca = ~ports[i].peer;
            if (hca < 0 || (count == 0 && index != leaf))
                continue;
            int port = i;
            if (index != leaf)
                port = balances ? least_loaded(choices, count, &loads[topology->switches[index].first_port])
                                : choices[tables->positions[hca] / tables->strides[index] % count];
            *tables_entry(tables, index, hca) = (uint16_t)port;
        }
    }
}

Tables *tables_new_empty(const Topology *topology, Routing routing, GError **error)
{
    size_t n_entries = (size_t)topology->n_hcas * topology->n_switches;
    if (n_entries > MOST_ENTRIES) {
        error_bad_input(
            error,
            "the tables of %d switches for %d adapters pass the limit of %d entries; only a generated "
            "tree with ftree or adaptive routing can be this large",
            topology->n_switches, topology->n_hcas, MOST_ENTRIES);
        return NULL;
    }
    Tables *tables = new_without_entries(topology, routing);
    tables->ports = memset(g_new(uint16_t, n_entries), 0xff, n_entries * sizeof(uint16_t));
    return tables;
}

Tables *tables_new(const Topology *topology, const TreeShape *shape, Routing routing, GError **error)
{
    if (shape && (routing == ROUTING_FTREE || routing == ROUTING_ADAPTIVE)) {
        Tables *tables = new_without_entries(topology, routing);
        TreeShape wired = tree_of_adapters(shape);
        fill_by_level(tables, &wired);
        return tables;
    }
    Tables *tables = tables_new_empty(topology, routing, error);
    g_autofree int *loads = g_new0(int, 2 * topology->n_links);
    for (int leaf = 0; tables && leaf < topology->n_switches; leaf++)
        if (topology->switches[leaf].n_hcas)
            fill_for_leaf(tables, leaf, loads);
    return tables;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    g_free(tables->ports);
    g_free(tables->by_level);
    g_free(tables->places);
    g_free(tables->positions);
    g_free(tables->strides);
    g_free(tables);
}
