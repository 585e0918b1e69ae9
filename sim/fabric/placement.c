#include "sim/fabric/placement.h"

#include "sim/base/error.h"
#include "sim/base/random.h"
#include "sim/fabric/formats/hostfile.h"
#include "sim/fabric/routing/router.h"
#include "sim/fabric/topology/names.h"

#include <gsl/gsl_randist.h>

static GArray *listed_offers(const PlatformConfig *config, const Topology *topology, GError **error)
{
    g_autoptr(GArray) nodes = config->nodes ? topology_find_nodes(topology, config->nodes, error) : NULL;
    if (config->nodes && !nodes)
        return NULL;
    GArray *offers = g_array_new(false, false, sizeof(HostSlots));
    for (int i = 0; i < (nodes ? (int)nodes->len : topology->n_nodes); i++) {
        HostSlots offer = {nodes ? g_array_index(nodes, int, i) : i, config->ranks_per_node};
        g_array_append_val(offers, offer);
    }
    return offers;
}

static GArray *find_offers(const PlatformConfig *config, const Topology *topology, int seed, GError **error)
{
    if (config->hostfile && config->nodes) {
        error_bad_input(error, "nodes: give either nodes or hostfile");
        return NULL;
    }
    GArray *offers = config->hostfile
                         ? hostfile_read(config->hostfile, topology, config->ranks_per_node, error)
                         : listed_offers(config, topology, error);
    if (!offers) {
        g_prefix_error(error, "%s: ", config->hostfile ? "hostfile" : "nodes");
    } else if (config->placement == PLACEMENT_RANDOM && offers->len) {
        gsl_rng *random = random_stream_new(seed, "placement", 0);
        gsl_ran_shuffle(random, offers->data, offers->len, sizeof(HostSlots));
        gsl_rng_free(random);
    }
    return offers;
}

/* Uses up the slots of the first `n_offers`, which suffice. `taken` counts the ranks of each node. */
static void deal(Placement *placement, HostSlots *offers, int n_offers, bool cyclic, int *taken)
{
    for (int rank = 0, turn = 0; rank < placement->n_ranks; turn = (turn + 1) % n_offers) {
        HostSlots *offer = &offers[turn];
        for (int share = cyclic ? 1 : offer->slots; share && offer->slots && rank < placement->n_ranks;
             share--) {
            offer->slots--;
            placement->nodes[rank++] = offer->node;
            taken[offer->node]++;
            placement->most_slots = MAX(placement->most_slots, taken[offer->node]);
        }
    }
}

/* An adapter of `node` that has no route to or from adapter `hub`, or -1. */
static int unreachable_hca(const PlatformConfig *config, const Tables *tables, int node, int hub)
{
    const Node *asked = &tables->topology->nodes[node];
    Path path;
    for (int hca = asked->first_hca; hca < asked->first_hca + placement_node_hcas(config, asked); hca++)
        if (!tables_trace(tables, hub, hca, &path) || !tables_trace(tables, hca, hub, &path))
            return hca;
    return -1;
}

/* Checks the job's nodes and lists the spare ones. */
static bool check_reach(Placement *placement, const PlatformConfig *config, const Tables *tables,
                        const GArray *offers, const int *taken, GError **error)
{
    const Topology *topology = tables->topology;
    int hub = placement->n_ranks ? topology->nodes[placement->nodes[0]].first_hca : -1;
    g_autofree bool *seen = g_new0(bool, topology->n_nodes);
    for (guint i = 0; i < offers->len; i++) {
        int node = g_array_index(offers, HostSlots, i).node;
        int lost = hub < 0 ? -1 : unreachable_hca(config, tables, node, hub);
        if (lost >= 0 && taken[node] && taken[node] < placement->n_ranks) {
            g_autofree char *first = topology_vertex_name(topology, ~hub);
            g_autofree char *second = topology_vertex_name(topology, ~lost);
            return error_bad_input(
                error,
                "nodes: the job's nodes cannot reach each other: no route of at most %d links "
                "joins %s and %s; choose others with platform.nodes",
                PATH_MAX_CHANNELS, first, second);
        }
        if (lost < 0 && !taken[node] && !seen[node])
            g_array_append_val(placement->spares, node);
        seen[node] = true;
    }
    if ((int)placement->spares->len < config->spare_nodes)
        return error_bad_input(error, "spare_nodes: the job leaves only %u nodes idle",
                               placement->spares->len);
    return true;
}

bool placement_find(Placement *placement, const PlatformConfig *config, const Tables *tables, int n_ranks,
                    int seed, GError **error)
{
    *placement = (Placement){n_ranks, g_new(int, n_ranks), 1, g_array_new(false, false, sizeof(int))};
    g_autoptr(GArray) offers = find_offers(config, tables->topology, seed, error);
    if (!offers)
        return false;
    int n_used = 0;
    gint64 n_slots = 0;
    while (n_slots < n_ranks && n_used < (int)offers->len)
        n_slots += g_array_index(offers, HostSlots, n_used++).slots;
    if (n_slots < n_ranks)
        return error_bad_input(error,
                               "ranks_per_node: %d ranks do not fit in the %" G_GINT64_FORMAT
                               " slots of %d nodes; raise platform.ranks_per_node or give the job more nodes",
                               n_ranks, n_slots, n_used);
    g_autofree int *taken = g_new0(int, tables->topology->n_nodes);
    deal(placement, &g_array_index(offers, HostSlots, 0), n_used, config->placement == PLACEMENT_CYCLIC,
         taken);
    return check_reach(placement, config, tables, offers, taken, error);
}

void placement_clear(Placement *placement)
{
    g_free(placement->nodes);
    if (placement->spares)
        g_array_unref(placement->spares);
}
