#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/fabric/routing/router.h"
#include "sim/fabric/topology/names.h"
#include "sim/fabric/views/export.h"

enum { MOST_ROUTED_NODES = 1024 };

/* smpirun forces the SMPI network model, so its factors are set to those of CM02. */
static const char opening[] = "<?xml version=\"1.0\"?>\n"
                              "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                              "<platform version=\"4.1\">\n"
                              "  <config>\n"
                              "    <prop id=\"network/model\" value=\"CM02\"/>\n"
                              "    <prop id=\"network/crosstraffic\" value=\"0\"/>\n"
                              "    <prop id=\"network/TCP-gamma\" value=\"1e30\"/>\n"
                              "    <prop id=\"network/weight-S\" value=\"0\"/>\n"
                              "    <prop id=\"smpi/bw-factor\" value=\"0:1\"/>\n"
                              "    <prop id=\"smpi/lat-factor\" value=\"0:1\"/>\n"
                              "    <prop id=\"smpi/simulate-computation\" value=\"no\"/>\n"
                              "  </config>\n"
                              "  <zone id=\"world\" routing=\"Full\">\n";

#define APPEND(out, ...) append_and_free(out, g_markup_printf_escaped(__VA_ARGS__))

static void append_and_free(GString *out, char *text)
{
    g_string_append(out, text);
    g_free(text);
}

/* Over parallel cables SimGrid goes down by the source, which no forwarding table can. ftree is d-mod-k when
 * the destinations of each switch share out evenly among its parents. */
static bool has_simgrid_routes(const TreeShape *shape, Routing routing)
{
    bool same = routing == ROUTING_D_MOD_K || routing == ROUTING_FTREE;
    for (int i = 1, destinations = shape->children[0]; same && i < shape->n_levels; i++) {
        same = shape->cables[i] == 1 && (routing == ROUTING_D_MOD_K || destinations % shape->parents[i] == 0);
        destinations = destinations / shape->parents[i] * shape->children[i];
    }
    return same;
}

static bool is_simgrid_tree(const Platform *platform)
{
    const TreeShape *shape = platform_shape(platform);
    const PlatformConfig *config = platform_config(platform);
    const Topology *topology = platform_topology(platform);
    bool is_tree = shape && shape->hcas_per_node == 1 && !config->file && !config->node_speeds &&
                   !config->nodes && has_simgrid_routes(shape, platform_tables(platform)->routing);
    for (int i = 0; is_tree && i < topology->n_links; i++)
        is_tree = topology->links[i].bytes_per_s == topology->links[0].bytes_per_s;
    return is_tree;
}

static void append_cluster(const Platform *platform, GString *out)
{
    const PlatformConfig *config = platform_config(platform);
    const Topology *topology = platform_topology(platform);
    g_autofree char *tree = tree_format(platform_shape(platform));
    APPEND(out,
           "    <cluster id=\"tree\" prefix=\"node\" suffix=\"\" radical=\"0-%d\" speed=\"%sGf\"\n"
           "             topology=\"FAT_TREE\" topo_parameters=\"%s\" bw=\"%sBps\" lat=\"%ss\"\n"
           "             loopback_bw=\"%sBps\" loopback_lat=\"%ss\"/>\n",
           topology->n_nodes - 1, number_format(config->node_speed).text, tree,
           number_format(topology->links[0].bytes_per_s).text,
           number_format(platform_link_latency_s(platform)).text,
           number_format(config->intra_node_bytes_per_s).text,
           number_format(config->intra_node_latency_s).text);
}

static void append_route(const Platform *platform, int from, int to, GString *out)
{
    const Node *nodes = platform_topology(platform)->nodes;
    Path path = {0};
    if (from != to &&
        !tables_trace(platform_tables(platform), nodes[from].first_hca, nodes[to].first_hca, &path))
        return;
    APPEND(out, "    <route src=\"%s\" dst=\"%s\" symmetrical=\"NO\">", nodes[from].name, nodes[to].name);
    if (from == to)
        g_string_append(out, "<link_ctn id=\"inside\"/>");
    for (int i = 0; i < path.length; i++)
        g_string_append_printf(out, "<link_ctn id=\"link%d\" direction=\"%s\"/>", path.channels[i] / 2,
                               path.channels[i] % 2 ? "DOWN" : "UP");
    g_string_append(out, "</route>\n");
}

static void append_graph(const Platform *platform, const int *nodes, int n_nodes, GString *out)
{
    const PlatformConfig *config = platform_config(platform);
    const Topology *topology = platform_topology(platform);
    for (int i = 0; i < n_nodes; i++)
        APPEND(out, "    <host id=\"%s\" speed=\"%sGf\"/>\n", topology->nodes[nodes[i]].name,
               number_format(platform_node_speed(platform, nodes[i])).text);
    APPEND(out, "    <link id=\"inside\" bandwidth=\"%sBps\" latency=\"%ss\" sharing_policy=\"FATPIPE\"/>\n",
           number_format(config->intra_node_bytes_per_s).text,
           number_format(config->intra_node_latency_s).text);
    for (int i = 0; i < topology->n_links; i++) {
        g_autofree char *name = topology_name(topology, (Part){PART_LINK, i});
        APPEND(out,
               "    <link id=\"link%d\" bandwidth=\"%sBps\" latency=\"%ss\" sharing_policy=\"SPLITDUPLEX\">"
               "<prop id=\"name\" value=\"%s\"/></link>\n",
               i, number_format(topology->links[i].bytes_per_s).text,
               number_format(platform_link_latency_s(platform)).text, name);
    }
    for (int i = 0; i < n_nodes; i++)
        for (int j = 0; j < n_nodes; j++)
            append_route(platform, nodes[i], nodes[j], out);
}

bool export_simgrid(const Platform *platform, GString *out, GError **error)
{
    g_string_append(out, opening);
    int n_nodes;
    const int *nodes = platform_spare_nodes(platform, &n_nodes);
    if (is_simgrid_tree(platform))
        append_cluster(platform, out);
    else if (n_nodes <= MOST_ROUTED_NODES)
        append_graph(platform, nodes, n_nodes, out);
    else
        return error_bad_input(
            error,
            "this platform needs a route for each pair of its %d nodes; choose at most %d with "
            "--set platform.nodes=LIST",
            n_nodes, MOST_ROUTED_NODES);
    g_string_append(out, "  </zone>\n</platform>\n");
    return true;
}
