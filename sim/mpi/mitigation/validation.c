/* FALCON times a matrix product on each device and transfers between ring neighbours, all at once, so the
 * pause does not grow with the job. Here the tests are computed from the state of the cluster, without noise.
 * Omits: added latency and packet loss, which do not lower a link's rate; routes around dead links. */
#include "sim/mpi/mitigation/validation.h"

#include "sim/fabric/routing/router.h"
#include "sim/fabric/topology/topology.h"
#include "sim/mpi/core/nodes.h"
#include "sim/mpi/core/world.h"

#include <math.h>

#define TOLERANCE 1.1
enum { MOST_NAMED = 16 };

typedef struct {
    int rank;
    size_t size_bytes;
} Successor;

static Successor *successors;

void validation_start(void)
{
    successors = g_new(Successor, world.n_ranks);
    for (int i = 0; i < world.n_ranks; i++)
        successors[i] = (Successor){NO_SUCCESSOR};
}

void validation_note_collective(const Comm *comm, size_t size_bytes)
{
    int next = comm->team->members[(comm->rank + 1) % comm->team->size];
    Successor *known = &successors[comm->owner->index];
    if (size_bytes > known->size_bytes && world.ranks[next].node != comm->owner->node)
        *known = (Successor){next, size_bytes};
}

int validation_successor(int rank)
{
    return successors[rank].rank;
}

static int adapter_of(int rank, const int *places)
{
    Endpoint endpoint = transport_endpoint(world.transport, rank);
    int node = places ? places[endpoint.node] : endpoint.node;
    return platform_topology(world.platform)->nodes[node].first_hca + endpoint.rail;
}

bool validation_ring_path(int rank, const int *places, Path *path)
{
    int next = successors[rank].rank;
    return next != NO_SUCCESSOR && tables_trace(platform_tables(world.platform), adapter_of(rank, places),
                                                adapter_of(next, places), path);
}

/* What one transfer would get beside other tenants' flows, which are those that the job does not wait for. */
static double free_bytes_per_s(int channel)
{
    const Flows *flows = fabric_flows(world.fabric);
    int count, n_foreign = 0;
    Flow *const *present = flows_on(flows, channel, &count);
    double capacity = flows_capacity(flows, channel), unwanted = capacity;
    for (int i = 0; i < count; i++) {
        n_foreign += present[i]->timer.background;
        unwanted -= present[i]->timer.background ? present[i]->max_bytes_per_s : 0;
    }
    return fmax(unwanted, capacity / (n_foreign + 1));
}

static void name(GPtrArray *names, Part part)
{
    if (names->len <= MOST_NAMED)
        g_ptr_array_add(names,
                        names->len < MOST_NAMED ? platform_name(world.platform, part) : g_strdup("and more"));
}

/* Clears in `was_slow` what it tests. */
static void test_ring_links(bool *is_slow, bool *was_slow, GPtrArray *names)
{
    const Topology *topology = platform_topology(world.platform);
    for (int rank = 0; rank < world.n_ranks; rank++) {
        Path path;
        int length = validation_ring_path(rank, NULL, &path) ? path.length : 0;
        for (int hop = 0; hop < length; hop++) {
            int channel = path.channels[hop];
            was_slow[channel] = was_slow[channel ^ 1] = false;
            if (is_slow[channel] ||
                free_bytes_per_s(channel) * TOLERANCE >= topology->links[channel / 2].bytes_per_s)
                continue;
            is_slow[channel] = is_slow[channel ^ 1] = true;
            name(names, (Part){PART_LINK, channel / 2});
        }
    }
}

void validation_run(Findings *findings, bool remembers)
{
    const Topology *topology = platform_topology(world.platform);
    g_free(findings->is_slow_node);
    g_autofree bool *earlier = findings->is_slow_channel;
    g_autofree bool *was_slow =
        remembers && earlier ? g_steal_pointer(&earlier) : g_new0(bool, 2 * topology->n_links);
    g_free(findings->text);
    *findings = (Findings){g_new(bool, topology->n_nodes), g_new0(bool, 2 * topology->n_links)};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int node = 0; node < topology->n_nodes; node++) {
        findings->is_slow_node[node] = nodes_slowdown(node) > TOLERANCE;
        if (findings->is_slow_node[node] && nodes_has_ranks(node))
            name(names, (Part){PART_NODE, node});
    }
    test_ring_links(findings->is_slow_channel, was_slow, names);
    for (int channel = 0; channel < 2 * topology->n_links; channel++) {
        findings->has_slow_link |= findings->is_slow_channel[channel];
        findings->is_slow_channel[channel] |= was_slow[channel];
    }
    if (!names->len)
        g_ptr_array_add(names, g_strdup("nothing"));
    g_ptr_array_add(names, NULL);
    findings->text = g_strjoinv(", ", (GStrv)names->pdata);
}
