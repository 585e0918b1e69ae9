/* Among the ports that lead nearer, min-hop and up/down take the one with the fewest destinations. ftree and
 * d-mod-k (Zahavi, 2010) take them in turn, so that all traffic for one destination comes down the same way.
 * They differ in how they count: ftree, like OpenSM, counts the destinations that come down through each
 * switch, and d-mod-k, like SimGrid, counts along the whole fabric. */
#include "sim/fabric/routing/tables.h"

#include "sim/base/error.h"
#include "sim/fabric/routing/distances.h"

#include <string.h>

enum { MOST_ENTRIES = 1 << 27 };

/* Where an adapter comes among the destinations of the switches of one level. */
typedef struct {
    int up, down;
} Turn;

typedef Turn Turns[TREE_MAX_LEVELS];

/* The ports by which a switch goes up. */
typedef struct {
    int first, count; /* in the list of parents */
    int n_parents;
    int n_destinations;
} Ascent;

static int level_index(const Topology *topology, int index)
{
    return MIN(topology->switches[index].level, TREE_MAX_LEVELS) - 1;
}

static int *number_adapters(const Topology *topology)
{
    int *positions = g_new(int, topology->n_hcas);
    for (int i = 0, position = 0; i < topology->n_switches; i++) {
        int index = topology->lowest_first[i];
        const Port *ports = topology_ports(topology, index);
        for (int j = 0; j < topology->switches[index].n_ports; j++)
            if (ports[j].peer < 0)
                positions[~ports[j].peer] = position++;
    }
    return positions;
}

/* Lists in `parents` the far end of every port that leads up. */
static Ascent *find_ascents(const Topology *topology, int *parents)
{
    Ascent *ascents = g_new0(Ascent, topology->n_switches);
    g_autofree int *last_child = g_new0(int, topology->n_switches);
    for (int index = 0, length = 0; index < topology->n_switches; index++) {
        ascents[index].first = length;
        for (int i = 0; i < topology->switches[index].n_ports; i++) {
            int peer = topology_ports(topology, index)[i].peer;
            if (peer < 0 || topology->switches[peer].level <= topology->switches[index].level)
                continue;
            parents[length++] = peer;
            ascents[index].count++;
            ascents[index].n_parents += last_child[peer] != index + 1;
            last_child[peer] = index + 1;
        }
    }
    return ascents;
}

/* Climbs from each adapter to a root. The caller frees the result, which is by adapter. */
static Turns *find_turns(const Tables *tables)
{
    const Topology *topology = tables->topology;
    Turns *turns = g_new(Turns, topology->n_hcas);
    g_autofree int *parents = g_new(int, topology->n_links);
    g_autofree Ascent *ascents = find_ascents(topology, parents);
    g_autofree int *leftmost_first = g_new(int, topology->n_hcas);
    for (int hca = 0; hca < topology->n_hcas; hca++)
        leftmost_first[tables->positions[hca]] = hca;
    for (int position = 0; position < topology->n_hcas; position++) {
        int hca = leftmost_first[position];
        for (int level = 0; level < TREE_MAX_LEVELS; level++)
            turns[hca][level] = (Turn){position, position};
        for (int at = topology->hcas[hca].leaf, below = position;;) {
            Ascent *ascent = &ascents[at];
            int turn = tables->routing == ROUTING_D_MOD_K ? below : ascent->n_destinations++;
            turns[hca][level_index(topology, at)] = (Turn){turn, below};
            if (!ascent->count)
                break;
            at = parents[ascent->first + turn % ascent->count];
            below = turn / ascent->n_parents;
        }
    }
    return turns;
}

static Tables *new_without_entries(const Topology *topology, Routing routing)
{
    Tables *tables = g_new(Tables, 1);
    *tables = (Tables){topology, routing, .positions = number_adapters(topology)};
    return tables;
}

static bool takes_turns(Routing routing)
{
    return routing != ROUTING_MIN_HOP && routing != ROUTING_UP_DOWN;
}

static void fill_by_level(Tables *tables, const TreeShape *wired)
{
    const Topology *topology = tables->topology;
    g_autofree Turns *turns = find_turns(tables);
    tables->places = g_new(TreePlace, topology->n_switches);
    tables->by_level = g_malloc0_n(topology->n_hcas, sizeof *tables->by_level);
    for (int level = 0, index = 0, stride = 1, span = 1; level < wired->n_levels; level++) {
        int children = wired->children[level];
        int cables = wired->cables[level];
        int uplinks = level + 1 < wired->n_levels ? wired->parents[level + 1] * wired->cables[level + 1] : 1;
        stride *= wired->parents[level];
        for (int first = index; index < topology->n_switches && topology->switches[index].level == level + 1;
             index++)
            tables->places[index] =
                (TreePlace){level, (index - first) / stride, topology_ports(topology, index)};
        for (int hca = 0; hca < topology->n_hcas; hca++) {
            int position = tables->positions[hca];
            tables->by_level[hca][level] =
                (TreeEntry){.subtree = position / span / children,
                            .port_down = (uint16_t)(position / span % children +
                                                    turns[hca][level].down % cables * children),
                            .port_up = (uint16_t)(children * cables + turns[hca][level].up % uplinks)};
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
static void fill_for_leaf(Tables *tables, int leaf, Turns *turns, int *loads)
{
    const Topology *topology = tables->topology;
    g_autofree Distance *distances = g_new(Distance, topology->n_switches);
    g_autofree int *choices = g_new(int, NO_PORT);
    distances_find(topology, NULL, tables->routing != ROUTING_MIN_HOP, leaf, distances);
    const Port *ports = topology_ports(topology, leaf);
    for (int index = 0; index < topology->n_switches; index++) {
        int count = distances_next_ports(topology, NULL, distances, index, choices);
        for (int i = 0; i < topology->switches[leaf].n_ports; i++) {
            int hca = ~ports[i].peer;
            if (hca < 0 || (count == 0 && index != leaf))
                continue;
            int port = i;
            Turn turn = turns[hca][level_index(topology, index)];
            if (index != leaf && takes_turns(tables->routing))
                port = choices[(distances[index].way == WAY_DOWN ? turn.down : turn.up) % count];
            else if (index != leaf)
                port = least_loaded(choices, count, &loads[topology->switches[index].first_port]);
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
            "tree with ftree, dmodk or adaptive routing can be this large",
            topology->n_switches, topology->n_hcas, MOST_ENTRIES);
        return NULL;
    }
    Tables *tables = new_without_entries(topology, routing);
    tables->ports = memset(g_new(uint16_t, n_entries), 0xff, n_entries * sizeof(uint16_t));
    return tables;
}

Tables *tables_new(const Topology *topology, const TreeShape *shape, Routing routing, GError **error)
{
    if (shape && takes_turns(routing)) {
        Tables *tables = new_without_entries(topology, routing);
        TreeShape wired = tree_of_adapters(shape);
        fill_by_level(tables, &wired);
        return tables;
    }
    Tables *tables = tables_new_empty(topology, routing, error);
    g_autofree Turns *turns = tables ? find_turns(tables) : NULL;
    g_autofree int *loads = g_new0(int, 2 * topology->n_links);
    for (int leaf = 0; tables && leaf < topology->n_switches; leaf++)
        if (topology->switches[leaf].n_hcas)
            fill_for_leaf(tables, leaf, turns, loads);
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
    g_free(tables);
}
