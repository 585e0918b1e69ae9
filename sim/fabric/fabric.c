#include "sim/fabric/fabric.h"

#include "sim/fabric/running/adaptive.h"
#include "sim/fabric/running/aggregation.h"
#include "sim/fabric/running/credit_stall.h"
#include "sim/fabric/running/cross_traffic.h"
#include "sim/fabric/running/passage.h"
#include "sim/fabric/running/strikes.h"
#include "sim/fabric/running/subnet_manager.h"
#include "sim/fabric/topology/names.h"

#include <math.h>

/* NCCL routes only larger messages adaptively. A busy path is chosen anew for each piece of a message. */
#define ADAPTIVE_ABOVE_BYTES 8192.0
#define SMALLEST_PIECE_BYTES 16384.0
#define MOST_PIECES 32

static int memory_channel(const Fabric *fabric, int node)
{
    return 2 * (fabric->topology->n_links + fabric->topology->n_nodes * fabric->n_slots) + node;
}

static void open_channels(Fabric *fabric)
{
    const Topology *topology = fabric->topology;
    int n_channels = memory_channel(fabric, topology->n_nodes);
    for (int link = 0; link < topology->n_links; link++)
        fabric->links[link].bytes_per_s = topology->links[link].bytes_per_s;
    fabric->flows = flows_new(fabric->events, n_channels);
    for (int channel = 0; channel < n_channels; channel++)
        flows_set_capacity(fabric->flows, channel,
                           channel / 2 < topology->n_links ? topology->links[channel / 2].bytes_per_s
                                                           : fabric->config->intra_node_bytes_per_s);
}

Fabric *fabric_new(const Platform *platform, Events *events, Recorder *recorder)
{
    const Topology *topology = platform_topology(platform);
    Fabric *fabric = g_new(Fabric, 1);
    *fabric = (Fabric){.platform = platform,
                       .config = platform_config(platform),
                       .topology = topology,
                       .tables = platform_tables(platform),
                       .events = events,
                       .recorder = recorder,
                       .router = router_new(platform_tables(platform)),
                       .node_hcas = g_new(NodeHcas, topology->n_nodes),
                       .n_slots = platform_slots(platform),
                       .link_latency_s = platform_link_latency_s(platform),
                       .links = g_new0(LinkState, topology->n_links),
                       .was_struck = g_new0(bool, topology->n_links),
                       .strikes = g_ptr_array_new_with_free_func(strike_free)};
    for (int node = 0; node < topology->n_nodes; node++)
        fabric->node_hcas[node] =
            (NodeHcas){topology->nodes[node].first_hca, platform_node_hcas(platform, node)};
    open_channels(fabric);
    fabric->counters =
        counters_new(topology, fabric->flows, events, recorder, fabric->config->port_interval_s);
    manager_init(fabric);
    credit_stall_init(fabric);
    return fabric;
}

void fabric_free(Fabric *fabric)
{
    for (int link = 0; link < fabric->topology->n_links; link++) {
        events_cancel(fabric->events, &fabric->links[link].timer);
        g_slist_free(fabric->links[link].strikes);
    }
    g_ptr_array_unref(fabric->strikes);
    credit_stall_clear(fabric);
    manager_clear(fabric);
    counters_free(fabric->counters);
    flows_free(fabric->flows);
    router_free(fabric->router);
    g_free(fabric->links);
    g_free(fabric->was_struck);
    g_free(fabric->node_hcas);
    g_free(fabric);
}

FabricHooks fabric_hooks(Fabric *fabric)
{
    return (FabricHooks){fabric, strikes_impair, strikes_mend};
}

Flows *fabric_flows(Fabric *fabric)
{
    return fabric->flows;
}

bool fabric_is_impaired(const Fabric *fabric)
{
    return fabric->strikes->len || fabric->n_inactive;
}

bool fabric_may_lose_routes(const Fabric *fabric)
{
    return fabric->n_inactive || fabric->n_swallowing || fabric->router->n_unusable;
}

static inline int hca_of(const Fabric *fabric, Endpoint endpoint)
{
    NodeHcas hcas = fabric->node_hcas[endpoint.node];
    return hcas.first + (endpoint.rail < hcas.count ? endpoint.rail : endpoint.rail % hcas.count);
}

static inline int channel_out_of(const Fabric *fabric, Endpoint endpoint)
{
    return 2 * (fabric->topology->n_links + endpoint.node * fabric->n_slots + endpoint.slot);
}

bool fabric_route(Fabric *fabric, Endpoint from, Endpoint to, Path *path)
{
    if (from.node == to.node) {
        path->length = 2;
        path->channels[0] = channel_out_of(fabric, from);
        path->channels[1] = channel_out_of(fabric, to) + 1;
        path->latency_s = fabric->config->intra_node_latency_s;
        return true;
    }
    bool arrives = fabric_is_impaired(fabric)
                       ? passage_route(fabric, hca_of(fabric, from), hca_of(fabric, to), path)
                       : tables_trace(fabric->tables, hca_of(fabric, from), hca_of(fabric, to), path);
    path->latency_s = path->length * fabric->link_latency_s;
    return arrives;
}

void fabric_limit_memory(Fabric *fabric, double bytes_per_s)
{
    for (int node = 0; node < fabric->topology->n_nodes; node++)
        flows_set_capacity(fabric->flows, memory_channel(fabric, node), bytes_per_s);
}

void fabric_route_through_memory(const Fabric *fabric, int node, Path *path)
{
    path->channels[path->length++] = path->channels[1];
    path->channels[1] = memory_channel(fabric, node);
}

double fabric_latency_s(Fabric *fabric, const Path *path)
{
    return path->latency_s + passage_delay_s(fabric, path);
}

bool fabric_is_adaptive(const Fabric *fabric)
{
    return fabric->tables->routing == ROUTING_ADAPTIVE;
}

bool fabric_is_predictable(const Fabric *fabric)
{
    for (guint i = 0; i < fabric->strikes->len; i++) {
        const Impairment *impairment = &((const Strike *)fabric->strikes->pdata[i])->impairment;
        if (impairment->jitter_s + impairment->packet_loss + impairment->bit_error_rate +
                impairment->drain_share >
            0)
            return false;
    }
    return !fabric_is_adaptive(fabric);
}

bool fabric_steer(Fabric *fabric, Path *path, double message_bytes, double *piece_bytes)
{
    if (path->length <= 2 || path->channels[0] >= 2 * fabric->topology->n_links ||
        message_bytes <= ADAPTIVE_ABOVE_BYTES)
        return true;
    int to = ~topology_channel_source(fabric->topology, path->channels[path->length - 1] ^ 1).vertex;
    bool is_shared = adaptive_steer(fabric, to, path);
    path->latency_s = path->length * fabric->link_latency_s;
    if (is_shared || fabric_is_impaired(fabric))
        *piece_bytes = MAX(ceil(message_bytes / MOST_PIECES), SMALLEST_PIECE_BYTES);
    return !fabric_is_impaired(fabric) || passage_cross(fabric, to, path);
}

bool fabric_draw_losses(Fabric *fabric, Path *path, double bytes, bool is_last, double *resent_bytes)
{
    return passage_draw_losses(fabric, path, bytes, is_last, resent_bytes);
}

/* A link of the tree carries one stream however many members lie below it, so the members' flows load only
 * their own links. */
bool fabric_route_aggregated(Fabric *fabric, Endpoint member, Path *path, double *max_bytes_per_s)
{
    aggregation_climb(fabric, hca_of(fabric, member), path);
    if (!passage_cross(fabric, hca_of(fabric, member), path))
        return false;
    for (int i = 1; i < path->length; i++) {
        int count;
        flows_on(fabric->flows, path->channels[i], &count);
        *max_bytes_per_s =
            MIN(*max_bytes_per_s, flows_capacity(fabric->flows, path->channels[i]) / (count + 1));
    }
    Path above = *path;
    above.channels[0] = above.channels[--above.length];
    double latency_s = 2 * path->length * fabric->link_latency_s + passage_delay_s(fabric, &above);
    *path = (Path){2, {path->channels[0], path->channels[0] + 1}, latency_s};
    return true;
}

void fabric_start_flow(Fabric *fabric, Flow *flow)
{
    if (fabric->n_cross_flows)
        cross_traffic_count_hits(fabric, &flow->path);
    if (fabric->stall.n_roots)
        credit_stall_review(fabric);
    flows_start(fabric->flows, flow);
}

/* The ports before a flow's bottleneck have had data but no credits, for whatever part of its turn on the
 * link the flow has not used. */
static void count_waiting(Fabric *fabric, const Flow *flow)
{
    double elapsed_s = fabric->events->now_s - flow->started_s;
    double bytes = flow->started_bytes - flow->remaining_bytes;
    for (int i = 0; i < flow->path.length; i++) {
        int channel = flow->path.channels[i];
        double link_bytes_per_s = fabric->links[channel / 2].bytes_per_s;
        if (channel == flow->bottleneck && flows_capacity(fabric->flows, channel) == link_bytes_per_s)
            return;
        int n_others;
        flows_on(fabric->flows, channel, &n_others);
        double unused_s = fmax(elapsed_s / (n_others + 1) - bytes / link_bytes_per_s, 0);
        counters_add(fabric->counters, channel, PORT_XMIT_WAIT, unused_s * WAIT_TICKS_PER_S);
        tenants_note_wait(fabric->flows, channel, flow->tenancy, unused_s);
        if (channel == flow->bottleneck)
            return;
    }
}

void fabric_note_flow_end(Fabric *fabric, const Flow *flow)
{
    if (fabric->stall.n_roots)
        credit_stall_review(fabric);
    bool was_held =
        flow->bottleneck >= 0 && (flow->bottleneck != flow->path.channels[0] || fabric->stall.n_roots);
    if (was_held && flow->bottleneck < 2 * fabric->topology->n_links)
        count_waiting(fabric, flow);
}

void fabric_locate_loss(const Fabric *fabric, Path *path)
{
    int hop = 0;
    while (hop + 1 < path->length && fabric->links[path->channels[hop] / 2].phase == LINK_ACTIVE)
        hop++;
    path->length = hop + 1;
}

void fabric_note_timeout(Fabric *fabric, Endpoint sender)
{
    counters_add(fabric->counters, 2 * fabric->topology->hcas[hca_of(fabric, sender)].link,
                 LOCAL_ACK_TIMEOUT_ERR, 1);
}

double fabric_healing_time_s(const Fabric *fabric, const Path *path)
{
    int link = path->channels[path->length - 1] / 2;
    if (link >= fabric->topology->n_links || fabric->links[link].phase != LINK_DOWN ||
        !timer_is_set(&fabric->links[link].timer))
        return INFINITY;
    return fabric->links[link].healed_s;
}

int fabric_hca(const Fabric *fabric, Endpoint endpoint)
{
    return hca_of(fabric, endpoint);
}

char *fabric_hca_name(const Fabric *fabric, Endpoint endpoint)
{
    return topology_vertex_name(fabric->topology, ~hca_of(fabric, endpoint));
}

int fabric_node_rails(const Fabric *fabric, int node)
{
    return fabric->node_hcas[node].count;
}

bool fabric_rail_is_up(const Fabric *fabric, Endpoint endpoint)
{
    return fabric->links[fabric->topology->hcas[hca_of(fabric, endpoint)].link].phase == LINK_ACTIVE;
}

static bool joins_switches(const Fabric *fabric, int channel)
{
    return channel / 2 < fabric->topology->n_links &&
           fabric->topology->links[channel / 2].ends[0].vertex >= 0;
}

double fabric_busiest_s(const Fabric *fabric, const GArray *samples, bool only_between_switches)
{
    double busy_s = 0;
    for (guint i = 0; i < samples->len; i++) {
        const ChannelSample *sample = &g_array_index(samples, ChannelSample, i);
        if (!only_between_switches || joins_switches(fabric, sample->channel))
            busy_s = MAX(busy_s, sample->bytes / flows_capacity(fabric->flows, sample->channel));
    }
    return busy_s;
}

char *fabric_channel_name(const Fabric *fabric, int channel)
{
    int beyond = channel / 2 - fabric->topology->n_links;
    return topology_name(fabric->topology, beyond < 0 ? (Part){PART_LINK, channel / 2}
                                                      : (Part){PART_NODE, beyond / fabric->n_slots});
}

void fabric_record_ports(Fabric *fabric)
{
    counters_record(fabric->counters);
}

json_t *fabric_save_counters(const Fabric *fabric)
{
    return counters_save(fabric->counters);
}

void fabric_restore_counters(Fabric *fabric, const json_t *saved)
{
    counters_restore(fabric->counters, saved);
}
