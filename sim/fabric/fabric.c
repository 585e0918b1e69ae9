#include "sim/fabric/fabric.h"

#include "sim/fabric/running/passage.h"
#include "sim/fabric/running/strikes.h"
#include "sim/fabric/running/subnet_manager.h"
#include "sim/fabric/topology/names.h"

static void open_channels(Fabric *fabric)
{
    const Topology *topology = fabric->topology;
    int n_channels = 2 * (topology->n_links + topology->n_nodes * fabric->n_slots);
    fabric->flows = flows_new(fabric->events, n_channels);
    for (int channel = 0; channel < n_channels; channel++)
        flows_set_capacity(fabric->flows, channel,
                           channel / 2 < topology->n_links ? topology->links[channel / 2].bytes_per_s
                                                           : fabric->config->intra_node_bytes_per_s);
}

Fabric *fabric_new(const Platform *platform, Events *events, Recorder *recorder, int seed G_GNUC_UNUSED)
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
                       .strikes = g_ptr_array_new_with_free_func(strike_free)};
    for (int node = 0; node < topology->n_nodes; node++)
        fabric->node_hcas[node] =
            (NodeHcas){topology->nodes[node].first_hca, platform_node_hcas(platform, node)};
    open_channels(fabric);
    fabric->counters =
        counters_new(topology, fabric->flows, events, recorder, fabric->config->port_interval_s);
    manager_init(fabric);
    return fabric;
}

void fabric_free(Fabric *fabric)
{
    for (int link = 0; link < fabric->topology->n_links; link++) {
        events_cancel(fabric->events, &fabric->links[link].timer);
        g_slist_free(fabric->links[link].strikes);
    }
    manager_clear(fabric);
    counters_free(fabric->counters);
    flows_free(fabric->flows);
    router_free(fabric->router);
    g_ptr_array_unref(fabric->strikes);
    g_free(fabric->links);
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

double fabric_latency_s(Fabric *fabric, const Path *path)
{
    return path->latency_s + passage_delay_s(fabric, path);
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
