#include "sim/fabric/views/summary.h"

#include "sim/base/units.h"
#include "sim/fabric/routing/router.h"
#include "sim/fabric/topology/names.h"

#include <math.h>

enum { MOST_NAMES_IN_A_ROW = 8, MOST_SWITCHES_LISTED = 48 };

/* A card with two cabled ports is one adapter. */
static int count_adapters(const Topology *topology)
{
    int count = 0;
    for (int i = 0; i < topology->n_hcas; i++)
        count += i == 0 || !topology->hcas[i].guid || topology->hcas[i].guid != topology->hcas[i - 1].guid;
    return count;
}

static const char *routing_name(const Platform *platform)
{
    const PlatformConfig *config = platform_config(platform);
    return config->tables
               ? "imported"
               : params_find(platform_params, "routing")->choices[platform_tables(platform)->routing];
}

json_t *summary_counts(const Platform *platform)
{
    const Topology *topology = platform_topology(platform);
    return json_pack("{si si si si si si ss}", "nodes", topology->n_nodes, "hcas", count_adapters(topology),
                     "switches", topology->n_switches, "links", topology->n_links, "hca_ports",
                     topology->n_hcas, "levels", topology->n_levels, "routing", routing_name(platform));
}

/* The first few and the last, each in brackets if `boxed`. Consumes `names`. */
static void append_row(GPtrArray *names, bool boxed, GString *out)
{
    guint n_first = names->len <= MOST_NAMES_IN_A_ROW ? names->len : 3;
    for (guint i = 0; i < names->len; i++) {
        if (i < n_first || i + 1 == names->len)
            g_string_append_printf(out, boxed ? " [%s]" : " %s", (const char *)names->pdata[i]);
        else if (i == n_first)
            g_string_append(out, " ...");
    }
    if (n_first < names->len)
        g_string_append_printf(out, " (%u)", names->len);
    g_ptr_array_unref(names);
}

static int level_of(const Topology *topology, int vertex)
{
    return vertex < 0 ? 0 : topology->switches[vertex].level;
}

/* Describes the links whose upper end is at `level`, but for those between switches of that level. Returns
 * their bandwidth. */
static double append_links_below(const Topology *topology, int level, GString *out)
{
    enum { MOST_LANES = 12 };
    int counts[GENERATION_COUNT][MOST_LANES + 1] = {0};
    double bytes_per_s = 0;
    for (int i = 0; i < topology->n_links; i++) {
        const Link *link = &topology->links[i];
        int first = level_of(topology, link->ends[0].vertex);
        int second = level_of(topology, link->ends[1].vertex);
        if (first != second && MAX(first, second) == level) {
            counts[link->generation][link->lanes]++;
            bytes_per_s += link->bytes_per_s;
        }
    }
    g_string_append(out, "           |X|");
    for (int generation = GENERATION_COUNT - 1; generation >= 0; generation--)
        for (int lanes = MOST_LANES; lanes > 0; lanes--)
            if (counts[generation][lanes])
                g_string_append_printf(out, " %d at %dx%s,", counts[generation][lanes], lanes,
                                       generation_names[generation]);
    g_autofree char *total = quantity_describe(QUANTITY_RATE, bytes_per_s);
    g_string_append_printf(out, " %s each way\n", total);
    return bytes_per_s;
}

static void draw_levels(const Topology *topology, GString *out)
{
    double uplinks_bytes_per_s = 0;
    double below_bytes_per_s = 0;
    for (int level = topology->n_levels; level > 0; level--) {
        GPtrArray *names = g_ptr_array_new();
        for (int i = 0; i < topology->n_switches; i++)
            if (topology->switches[i].level == level)
                g_ptr_array_add(names, (void *)topology->switches[i].name);
        g_string_append_printf(out, "level %-3d", level);
        append_row(names, true, out);
        g_string_append_c(out, '\n');
        uplinks_bytes_per_s = below_bytes_per_s;
        below_bytes_per_s = append_links_below(topology, level, out);
    }
    GPtrArray *names = g_ptr_array_new();
    for (int i = 0; i < topology->n_nodes; i++)
        g_ptr_array_add(names, (void *)topology->nodes[i].name);
    g_string_append(out, "nodes    ");
    append_row(names, false, out);
    g_string_append_c(out, '\n');
    if (uplinks_bytes_per_s > 0)
        g_string_append_printf(out, "\nOversubscription at the leaves: %s:1\n",
                               number_format_digits(below_bytes_per_s / uplinks_bytes_per_s, 3).text);
}

static void draw_neighbours(const Topology *topology, int index, bool nodes, const char *branch, GString *out)
{
    GPtrArray *names = g_ptr_array_new();
    const Port *ports = topology_ports(topology, index);
    for (int i = 0; i < topology->switches[index].n_ports; i++) {
        int peer = ports[i].peer;
        if (nodes != (peer < 0) || (!nodes && !topology_is_above(topology, index, peer)))
            continue;
        const char *name =
            nodes ? topology->nodes[topology->hcas[~peer].node].name : topology->switches[peer].name;
        if (!g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    g_string_append(out, names->len ? branch : "");
    append_row(names, !nodes, out);
}

void summary_draw(const Platform *platform, GString *out)
{
    const Topology *topology = platform_topology(platform);
    g_string_append_printf(out, "%d nodes, %d adapters, %d switches, %d links; %s routes", topology->n_nodes,
                           count_adapters(topology), topology->n_switches, topology->n_links,
                           routing_name(platform));
    if (platform_shape(platform)) {
        g_autofree char *tree = tree_format(platform_shape(platform));
        g_string_append_printf(out, "; tree %s", tree);
    }
    g_string_append(out, "\n\n");
    draw_levels(topology, out);
    if (topology->n_switches > MOST_SWITCHES_LISTED)
        return;
    for (int i = 0; i < topology->n_switches; i++) {
        int index = topology->lowest_first[i];
        g_string_append_printf(out, "\n[%s]", topology->switches[index].name);
        draw_neighbours(topology, index, false, " --", out);
        draw_neighbours(topology, index, true, " --", out);
    }
    g_string_append_c(out, '\n');
}

static json_t *take_string(char *text)
{
    json_t *string = json_string(text);
    g_free(text);
    return string;
}

json_t *summary_route(const Platform *platform, int from, int to)
{
    const Topology *topology = platform_topology(platform);
    Path path;
    bool arrives = tables_trace(platform_tables(platform), from, to, &path);
    json_t *switches = json_array();
    json_t *ports = json_array();
    json_t *links = json_array();
    double bytes_per_s = INFINITY;
    for (int i = 0; i < path.length; i++) {
        LinkEnd end = topology_channel_source(topology, path.channels[i]);
        if (end.vertex >= 0) {
            json_array_append_new(switches, json_string(topology->switches[end.vertex].name));
            json_array_append_new(ports, json_integer(end.number));
        }
        json_array_append_new(links,
                              take_string(topology_name(topology, (Part){PART_LINK, path.channels[i] / 2})));
        bytes_per_s = MIN(bytes_per_s, topology->links[path.channels[i] / 2].bytes_per_s);
    }
    return json_pack("{so so sb so so so sf sf}", "from", take_string(topology_vertex_name(topology, ~from)),
                     "to", take_string(topology_vertex_name(topology, ~to)), "arrives", arrives, "switches",
                     switches, "ports", ports, "links", links, "latency_s",
                     path.length * platform_link_latency_s(platform), "bytes_per_s", bytes_per_s);
}
