/* Random trees, traffic and fault sequences, through the transport. */
#include "sim/base/random.h"
#include "sim/fabric/topology/topology.h"
#include "sim/transport/transport.h"
#include "tests/unit/fabric_rig.h"

#include <criterion/criterion.h>
#include <math.h>

enum { N_SEEDS = 150, N_TRANSFERS = 60, N_FAULTS = 6, MOST_EVENTS = 200000 };

#define SPAN_S 2e-3

static gsl_rng *dice;

static int roll(int least, int most)
{
    return least + (int)gsl_rng_uniform_int(dice, most - least + 1);
}

static Rig *random_rig(int seed)
{
    static const char *const routings[] = {"ftree", "minhop", "updn", "adaptive", "dmodk"};
    dice = random_stream_new(seed, "fabric test", 0);
    int counts[8];
    for (int i = 0; i < 8; i++)
        counts[i] = i < 3 ? roll(2, 4) : roll(1, 2 + (i < 5));
    char *tree = seed % 2 ? g_strdup_printf("2;%d,%d;1,%d;1,%d", counts[0], counts[1], counts[3], counts[5])
                          : g_strdup_printf("3;%d,%d,%d;1,%d,%d;1,%d,%d", counts[0], counts[1] - 1, counts[2],
                                            counts[3], counts[4], counts[5], counts[6]);
    return rig_new(
        g_strdup_printf("tree=%s hcas_per_node=%d routing=%s shield=%d shield_time=10us reroute_time=100us "
                        "link_training=50us sm_failover=1ms",
                        tree, counts[7], routings[seed % 5], seed % 3 == 0),
        2);
}

static Part random_part(const Rig *rig)
{
    static const PartKind kinds[] = {PART_LINK, PART_LINK, PART_LINK, PART_SWITCH, PART_HCA};
    PartKind kind = kinds[roll(0, G_N_ELEMENTS(kinds) - 1)];
    return (Part){kind, roll(0, platform_count(rig->platform, kind) - 1)};
}

static int root_of(const int *parents, int index)
{
    while (parents[index] != index)
        index = parents[index];
    return index;
}

static bool is_sound(const Topology *topology, const Path *path, const bool *dead, int from, int to)
{
    int at = ~from;
    for (int i = 0; i < path->length; i++) {
        bool revisits = false;
        for (int j = 0; j < i; j++)
            revisits |= topology_channel_source(topology, path->channels[j]).vertex == at;
        if (revisits || dead[path->channels[i] / 2] ||
            topology_channel_source(topology, path->channels[i]).vertex != at)
            return false;
        at = topology_channel_source(topology, path->channels[i] ^ 1).vertex;
    }
    return at == ~to;
}

static int count_wrong_routes(Rig *rig, const bool *dead)
{
    const Topology *topology = platform_topology(rig->platform);
    g_autofree int *parents = g_new(int, topology->n_switches);
    for (int i = 0; i < topology->n_switches; i++)
        parents[i] = i;
    for (int i = 0; i < topology->n_links; i++)
        if (!dead[i] && topology->links[i].ends[0].vertex >= 0)
            parents[root_of(parents, topology->links[i].ends[0].vertex)] =
                root_of(parents, topology->links[i].ends[1].vertex);
    int n_wrong = 0;
    int n_rails = topology->nodes[0].n_hcas;
    for (int from = 0; from < topology->n_hcas; from++) {
        for (int to = 0; to < topology->n_hcas; to++) {
            const Hca *a = &topology->hcas[from];
            const Hca *b = &topology->hcas[to];
            if (a->node == b->node)
                continue;
            bool joined =
                !dead[a->link] && !dead[b->link] && root_of(parents, a->leaf) == root_of(parents, b->leaf);
            Path path;
            bool arrives = fabric_route(rig->fabric, (Endpoint){a->node, 0, from % n_rails},
                                        (Endpoint){b->node, 0, to % n_rails}, &path);
            n_wrong += arrives != joined || (arrives && !is_sound(topology, &path, dead, from, to));
        }
    }
    return n_wrong;
}

Test(fabric_properties, after_a_sweep_exactly_the_connected_pairs_have_loop_free_routes)
{
    for (int seed = 0; seed < N_SEEDS; seed++) {
        Rig *rig = random_rig(seed);
        int n_links = platform_count(rig->platform, PART_LINK);
        bool *dead = g_new0(bool, n_links);
        Cause *causes = g_new0(Cause, n_links);
        FabricHooks hooks = fabric_hooks(rig->fabric);
        for (int round = 0; round < 3; round++) {
            for (int change = roll(1, 1 + n_links / 8); change > 0; change--) {
                int link = roll(0, n_links - 1);
                dead[link] = !dead[link];
                if (dead[link])
                    hooks.impair(hooks.self, &causes[link], (Part){PART_LINK, link},
                                 &(Impairment){.down = true});
                else
                    hooks.mend(hooks.self, &causes[link]);
                events_run_until(rig->events, rig->events->now_s + roll(0, 3) * 40e-6);
            }
            events_run_until(rig->events, rig->events->now_s + 1);
            cr_assert_eq(count_wrong_routes(rig, dead), 0, "seed %d", seed);
        }
    }
}

typedef struct {
    Timer start, end;
    Cause cause;
    FabricHooks hooks;
    Part part;
    Impairment impairment;
} Blow;

static void strike(Timer *timer)
{
    Blow *blow = OWNER_OF(timer, Blow, start);
    blow->hooks.impair(blow->hooks.self, &blow->cause, blow->part, &blow->impairment);
}

static void relent(Timer *timer)
{
    Blow *blow = OWNER_OF(timer, Blow, end);
    blow->hooks.mend(blow->hooks.self, &blow->cause);
}

/* The last kinds add bytes of their own to the wire. */
static void plan_blow(Rig *rig, bool keeps_bytes, bool ends)
{
    const Impairment kinds[] = {{.down = true},
                                {.down = true},
                                {.down = true, .border_only = true},
                                {.lanes = 1},
                                {.add_latency_s = 1e-5},
                                {.jitter_s = 1e-5},
                                {.swallowed_share = 0.5},
                                {.stops_manager = true},
                                {.drain_share = 0.2},
                                {.packet_loss = 0.01},
                                {.bit_error_rate = 1e-7},
                                {.cross_flows = 2, .cross_share = 1}};
    Blow *blow = g_new(Blow, 1);
    *blow = (Blow){{strike}, {relent}, .hooks = fabric_hooks(rig->fabric), .part = random_part(rig)};
    blow->impairment = kinds[roll(0, G_N_ELEMENTS(kinds) - (keeps_bytes ? 4 : 1))];
    blow->impairment.random = dice;
    if (blow->impairment.drain_share > 0)
        blow->part = (Part){PART_NODE, 0};
    if (blow->impairment.border_only)
        blow->part = (Part){PART_SWITCH, 0};
    double start_s = gsl_rng_uniform(dice) * SPAN_S / 8;
    events_set(rig->events, &blow->start, start_s);
    if (ends)
        events_set(rig->events, &blow->end, start_s + gsl_rng_uniform(dice) * SPAN_S);
}

static int n_arrived, n_failed;

static void arrived(Transfer *transfer G_GNUC_UNUSED)
{
    n_arrived++;
}

static void failed(Transfer *transfer G_GNUC_UNUSED, const char *reason G_GNUC_UNUSED)
{
    n_failed++;
}

/* Adds each transfer's bytes to `balances`, which is by node: what it sends, then what it receives. */
static void start_traffic(Rig *rig, double (*balances)[2])
{
    static const TransferHandler handler = {arrived, failed};
    int n_nodes = platform_count(rig->platform, PART_NODE);
    Endpoint *endpoints = g_new0(Endpoint, n_nodes);
    for (int node = 0; node < n_nodes; node++)
        endpoints[node].node = node;
    TransportConfig config;
    params_init(transport_params, &config);
    config.timeout = 8;
    config.rail_failover = true;
    Transport *transport =
        transport_new(&config, rig->fabric, rig->events, &rig->recorder, endpoints, n_nodes);
    n_arrived = n_failed = 0;
    for (int i = 0; i < N_TRANSFERS; i++) {
        Transfer *transfer = g_new(Transfer, 1);
        *transfer = (Transfer){&handler, roll(0, n_nodes - 1), .rail = -1, .cargo = CARGO_BULK};
        transfer->to = (transfer->from + roll(1, n_nodes - 1)) % n_nodes;
        transfer->size_bytes = (size_t)roll(1, 1000) << roll(0, 14);
        balances[transfer->from][0] += (double)transfer->size_bytes;
        balances[transfer->to][1] += (double)transfer->size_bytes;
        transport_send(transport, transfer);
    }
}

static bool any_link_is_overloaded(Rig *rig)
{
    const Topology *topology = platform_topology(rig->platform);
    const Flows *flows = fabric_flows(rig->fabric);
    for (int channel = 0; channel < 2 * topology->n_links; channel++) {
        int count;
        Flow *const *on = flows_on(flows, channel, &count);
        double load = 0;
        for (int i = 0; i < count; i++)
            load += on[i]->bytes_per_s;
        if (load >
            fmin(flows_capacity(flows, channel), topology->links[channel / 2].bytes_per_s) * (1 + 1e-6))
            return true;
    }
    return false;
}

static void check_bytes(Rig *rig, double (*balances)[2], int seed)
{
    const Topology *topology = platform_topology(rig->platform);
    double *kept = g_new0(double, topology->n_switches);
    for (int channel = 0; channel < 2 * topology->n_links; channel++) {
        double bytes = flows_carried_bytes(fabric_flows(rig->fabric), channel);
        for (int end = 0; end < 2; end++) {
            int vertex = topology_channel_source(topology, channel ^ end).vertex;
            if (vertex >= 0)
                kept[vertex] += end ? bytes : -bytes;
            else
                balances[topology->hcas[~vertex].node][end] -= bytes;
        }
    }
    double worst = 0;
    for (int i = 0; i < topology->n_switches; i++)
        worst = fmax(worst, fabs(kept[i]));
    for (int node = 0; node < topology->n_nodes; node++)
        worst = fmax(worst, fmax(fabs(balances[node][0]), fabs(balances[node][1])));
    cr_assert_lt(worst, 1e-3, "seed %d: %g bytes are unaccounted for", seed, worst);
}

Test(fabric_properties, links_keep_to_their_rates_bytes_are_conserved_and_every_transfer_ends)
{
    int n_with_failures = 0;
    for (int seed = 0; seed < N_SEEDS; seed++) {
        Rig *rig = random_rig(seed);
        bool all_arrive = seed % 4 < 2;
        for (int i = 0; i < N_FAULTS; i++)
            plan_blow(rig, all_arrive, all_arrive || i % 2);
        double(*balances)[2] = g_malloc0_n(platform_count(rig->platform, PART_NODE), sizeof *balances);
        start_traffic(rig, balances);
        int n_events = 0;
        bool overloaded = false;
        for (; n_events < MOST_EVENTS && n_arrived + n_failed < N_TRANSFERS && events_step(rig->events);
             n_events++)
            if (n_events % 8 == 0 && events_next_s(rig->events) > rig->events->now_s)
                overloaded |= any_link_is_overloaded(rig);
        cr_assert_not(overloaded, "seed %d", seed);
        cr_assert_eq(n_arrived + (all_arrive ? 0 : n_failed), N_TRANSFERS, "seed %d", seed);
        if (all_arrive)
            check_bytes(rig, balances, seed);
        n_with_failures += n_failed > 0;
    }
    cr_assert_gt(n_with_failures, 10);
}
