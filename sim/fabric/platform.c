#include "sim/fabric/platform.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/fabric/formats/import.h"
#include "sim/fabric/formats/table_reader.h"
#include "sim/fabric/placement.h"
#include "sim/fabric/topology/names.h"

#include <math.h>

enum { NODES_WITHOUT_A_JOB = 16 };

struct Platform {
    const PlatformConfig *config;
    TreeShape shape; /* of no levels, unless the topology is generated */
    Topology *topology;
    Tables *tables;
    double link_latency_s;
    double *node_speeds;
    Placement placement;
};

static bool blame(GError **error, const char *key)
{
    g_prefix_error(error, "%s: ", key);
    return false;
}

static bool generate(const PlatformConfig *config, int n_ranks, Cabling *cabling, GError **error)
{
    int n_nodes =
        n_ranks ? (n_ranks - 1) / config->ranks_per_node + 1 + config->spare_nodes : NODES_WITHOUT_A_JOB;
    g_autofree char *fitted =
        tree_that_fits(n_nodes, cabling->shape.hcas_per_node, config->rails, config->oversubscription);
    if (!tree_parse(config->tree ? config->tree : fitted, &cabling->shape, error))
        return false;
    cabling->topology = tree_build(&cabling->shape, config->rate);
    return true;
}

static bool check_keys(const PlatformConfig *config, GError **error)
{
    if (config->file && config->tree)
        return error_bad_input(error, "tree: give either a tree or a file");
    if (config->tree && config->oversubscription != 1)
        return error_bad_input(error, "oversubscription: a tree sets this itself, by its numbers of parents");
    if (config->tables && !config->file)
        return error_bad_input(error, "tables: give the fabric's ibnetdiscover output as platform.file too");
    return true;
}

static bool build_topology(Platform *platform, int n_ranks, GError **error)
{
    const PlatformConfig *config = platform->config;
    Cabling cabling = {.shape = {.hcas_per_node = MAX(config->hcas_per_node, 1), .rails = config->rails},
                       .link_latency_s = config->link_latency_s};
    bool built =
        config->file ? import_cabling(config, &cabling, error) : generate(config, n_ranks, &cabling, error);
    platform->topology = cabling.topology;
    platform->shape = cabling.shape;
    platform->link_latency_s = cabling.link_latency_s;
    return built || blame(error, config->file ? "file" : "tree");
}

static bool set_link_rate(Link *link, const char *text, GError **error)
{
    double before = link->lanes * generation_lane_bytes_per_s(link->generation);
    if (link_rate_parse(text, &link->lanes, &link->generation)) {
        link->bytes_per_s *= link->lanes * generation_lane_bytes_per_s(link->generation) / before;
        return true;
    }
    if (quantity_parse(QUANTITY_RATE, text, &link->bytes_per_s, NULL) && link->bytes_per_s >= 1)
        return true;
    return error_bad_input(error, "'%s' is not a width, a speed or a data rate, such as 1x, 4xEDR or 50Gb/s",
                           text);
}

static bool set_link_rates(Platform *platform, GError **error)
{
    const PlatformConfig *config = platform->config;
    Topology *topology = platform->topology;
    for (int i = 0; !isnan(config->link_bytes_per_s) && i < topology->n_links; i++)
        topology->links[i].bytes_per_s = config->link_bytes_per_s;
    for (char **entry = config->link_rates; entry && *entry; entry += 2) {
        Part link;
        if (!topology_find(topology, PART_LINK, entry[0], &link, error) ||
            !set_link_rate(&topology->links[link.index], entry[1], error))
            return blame(error, "link_rates");
    }
    return true;
}

static bool set_node_speeds(Platform *platform, GError **error)
{
    platform->node_speeds = g_new(double, platform->topology->n_nodes);
    for (int i = 0; i < platform->topology->n_nodes; i++)
        platform->node_speeds[i] = platform->config->node_speed;
    for (char **entry = platform->config->node_speeds; entry && *entry; entry += 2) {
        PlatformConfig group;
        g_autoptr(GArray) nodes = topology_find_nodes(platform->topology, entry[0], error);
        if (!nodes || !param_set(params_find(platform_params, "node_speed"), &group, entry[1], error))
            return blame(error, "node_speeds");
        for (guint i = 0; i < nodes->len; i++)
            platform->node_speeds[g_array_index(nodes, int, i)] = group.node_speed;
    }
    return true;
}

static bool build_tables(Platform *platform, GError **error)
{
    const PlatformConfig *config = platform->config;
    Routing usual = config->file && platform_shape(platform) ? ROUTING_D_MOD_K : ROUTING_FTREE;
    Routing routing = config->routing == PARAM_UNSET ? usual : (Routing)config->routing;
    if (config->tables) {
        platform->tables = tables_new_empty(platform->topology, routing, error);
        return (platform->tables && table_reader_fill(config->tables, platform->tables, error)) ||
               blame(error, "tables");
    }
    platform->tables = tables_new(platform->topology, platform_shape(platform), routing, error);
    return platform->tables || blame(error, "routing");
}

Platform *platform_new(const PlatformConfig *config, int n_ranks, int seed, GError **error)
{
    g_autoptr(Platform) platform = g_new0(Platform, 1);
    platform->config = config;
    bool built = check_keys(config, error) && build_topology(platform, n_ranks, error) &&
                 set_link_rates(platform, error) && set_node_speeds(platform, error) &&
                 build_tables(platform, error) &&
                 placement_find(&platform->placement, config, platform->tables, n_ranks, seed, error);
    return built ? g_steal_pointer(&platform) : NULL;
}

void platform_free(Platform *platform)
{
    if (!platform)
        return;
    placement_clear(&platform->placement);
    tables_free(platform->tables);
    topology_free(platform->topology);
    g_free(platform->node_speeds);
    g_free(platform);
}

int platform_count(const Platform *platform, PartKind kind)
{
    return topology_count(platform->topology, kind);
}

bool platform_find(const Platform *platform, PartKind kind, const char *name, Part *out, GError **error)
{
    return topology_find(platform->topology, kind, name, out, error);
}

char *platform_name(const Platform *platform, Part part)
{
    return topology_name(platform->topology, part);
}

int platform_node_of_rank(const Platform *platform, int rank)
{
    return platform->placement.nodes[rank];
}

int platform_ranks(const Platform *platform)
{
    return platform->placement.n_ranks;
}

int platform_slots(const Platform *platform)
{
    return platform->placement.most_slots;
}

const int *platform_spare_nodes(const Platform *platform, int *count)
{
    *count = (int)platform->placement.spares->len;
    return (const int *)(void *)platform->placement.spares->data;
}

int platform_node_hcas(const Platform *platform, int node)
{
    return placement_node_hcas(platform->config, &platform->topology->nodes[node]);
}

double platform_node_speed(const Platform *platform, int node)
{
    return platform->node_speeds[node];
}

const PlatformConfig *platform_config(const Platform *platform)
{
    return platform->config;
}

const Topology *platform_topology(const Platform *platform)
{
    return platform->topology;
}

const Tables *platform_tables(const Platform *platform)
{
    return platform->tables;
}

double platform_link_latency_s(const Platform *platform)
{
    return platform->link_latency_s;
}

const TreeShape *platform_shape(const Platform *platform)
{
    return platform->shape.n_levels ? &platform->shape : NULL;
}
