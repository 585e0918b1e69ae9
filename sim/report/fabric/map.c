#include "sim/report/fabric/map.h"

#include <string.h>

enum { MOST_NODE_SPOTS = 64, MOST_SWITCH_SPOTS = 32, LETTERS_ACROSS = 130 };

/* Sets the spot of each of the tier's parts, which `names` lists from left to right. */
static void add_tier(FabricMap *map, const Topology *topology, int tier, const GPtrArray *names, int *spots)
{
    int count = (int)names->len, most = tier ? MOST_SWITCH_SPOTS : MOST_NODE_SPOTS;
    int per_spot = MAX(1, (count + most - 1) / most), n_spots = (count + per_spot - 1) / per_spot;
    size_t longest = 0;
    for (int i = 0; i < count; i++) {
        spots[i] = (int)map->spots->len + i / per_spot;
        longest = MAX(longest, strlen(names->pdata[i]));
    }
    int per_label = 1 + n_spots * ((int)longest + 1) / LETTERS_ACROSS;
    for (int i = 0; i < n_spots; i++) {
        int first = i * per_spot, n_parts = MIN(per_spot, count - first);
        Spot spot = {(i + 0.5) / n_spots,
                     (double)tier / MAX(1, topology->n_levels),
                     tier,
                     n_parts,
                     names->pdata[first],
                     names->pdata[first + n_parts - 1],
                     i % per_label == 0};
        g_array_append_val(map->spots, spot);
    }
    map->is_grouped |= per_spot > 1;
}

static void add_switches(FabricMap *map, const Topology *topology, int *spot_of_switch)
{
    g_autofree int *spots = g_new(int, topology->n_switches);
    for (int first = 0, end; first < topology->n_switches; first = end) {
        int level = topology->switches[topology->lowest_first[first]].level;
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (end = first;
             end < topology->n_switches && topology->switches[topology->lowest_first[end]].level == level;
             end++)
            g_ptr_array_add(names, (void *)topology->switches[topology->lowest_first[end]].name);
        add_tier(map, topology, CLAMP(level, 1, MAX(1, topology->n_levels)), names, spots + first);
    }
    for (int i = 0; i < topology->n_switches; i++)
        spot_of_switch[topology->lowest_first[i]] = spots[i];
}

static void add_lines(FabricMap *map, const Topology *topology, const int *spot_of_node,
                      const int *spot_of_switch)
{
    g_autoptr(GHashTable) line_between = g_hash_table_new(NULL, NULL); /* 1 + its index */
    for (int link = 0; link < topology->n_links; link++) {
        int spots[2];
        for (int end = 0; end < 2; end++) {
            int vertex = topology->links[link].ends[end].vertex;
            spots[end] = vertex >= 0 ? spot_of_switch[vertex] : spot_of_node[topology->hcas[~vertex].node];
        }
        Line line = {{MIN(spots[0], spots[1]), MAX(spots[0], spots[1])}, 0, link};
        void *key = GSIZE_TO_POINTER((gsize)line.spots[0] * map->spots->len + line.spots[1]);
        if (!g_hash_table_contains(line_between, key)) {
            g_array_append_val(map->lines, line);
            g_hash_table_insert(line_between, key, GUINT_TO_POINTER(map->lines->len));
        }
        map->line_of_link[link] = GPOINTER_TO_INT(g_hash_table_lookup(line_between, key)) - 1;
        g_array_index(map->lines, Line, map->line_of_link[link]).n_links++;
    }
}

FabricMap *fabric_map_new(const Topology *topology)
{
    FabricMap *map = g_new(FabricMap, 1);
    *map = (FabricMap){g_array_new(FALSE, FALSE, sizeof(Spot)), g_array_new(FALSE, FALSE, sizeof(Line)),
                       g_new(int, topology->n_links)};
    g_autofree int *spot_of_node = g_new(int, topology->n_nodes);
    g_autofree int *spot_of_switch = g_new(int, topology->n_switches);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int node = 0; node < topology->n_nodes; node++)
        g_ptr_array_add(names, (void *)topology->nodes[node].name);
    add_tier(map, topology, 0, names, spot_of_node);
    add_switches(map, topology, spot_of_switch);
    add_lines(map, topology, spot_of_node, spot_of_switch);
    return map;
}

void fabric_map_free(FabricMap *map)
{
    g_array_unref(map->spots);
    g_array_unref(map->lines);
    g_free(map->line_of_link);
    g_free(map);
}
