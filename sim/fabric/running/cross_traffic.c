#include "sim/fabric/running/cross_traffic.h"

#include "sim/fabric/running/credit_stall.h"
#include "sim/fabric/topology/names.h"

#include <string.h>

#define STRETCH_BYTES 1e14
#define RETRY_S 1.0

typedef struct {
    Flow flow;
    Timer retry;
    Fabric *fabric;
    Cause *cause;
    int from, to;     /* adapters, unless it stays on one channel */
    bool reaches_end; /* it loads its destination's link too */
} CrossFlow;

/* The tenant has nodes of its own, so it is not slowed by the link of the node that stands in for its source.
 */
static bool find_path(CrossFlow *cross)
{
    Fabric *fabric = cross->fabric;
    Path *path = &cross->flow.path;
    if (cross->from != cross->to) {
        if (!router_detour(fabric->router, cross->from, cross->to, path))
            return false;
        path->length -= cross->reaches_end ? 1 : 2;
        memmove(path->channels, path->channels + 1, path->length * sizeof(int));
    }
    for (int i = 0; i < path->length; i++)
        if (fabric->links[path->channels[i] / 2].phase != LINK_ACTIVE)
            return false;
    return true;
}

static void wait_to_retry(Flow *flow)
{
    CrossFlow *cross = OWNER_OF(flow, CrossFlow, flow);
    events_set(cross->fabric->events, &cross->retry, cross->fabric->events->now_s + RETRY_S);
}

static void emit(Flow *flow)
{
    CrossFlow *cross = OWNER_OF(flow, CrossFlow, flow);
    Fabric *fabric = cross->fabric;
    if (!find_path(cross)) {
        wait_to_retry(flow);
        return;
    }
    for (int i = 0; i < flow->path.length; i++)
        cross->cause->hits += count_jobs_flows(fabric, flow->path.channels[i]);
    flow->remaining_bytes = STRETCH_BYTES;
    flows_start(fabric->flows, flow);
    credit_stall_review(fabric);
}

static void retry(Timer *timer)
{
    emit(&OWNER_OF(timer, CrossFlow, retry)->flow);
}

static void stop(void *data)
{
    CrossFlow *cross = data;
    events_cancel(cross->fabric->events, &cross->retry);
    if (cross->flow.flows)
        flows_stop(&cross->flow);
    cross->fabric->n_cross_flows--;
    g_free(cross);
}

static void add(GPtrArray *flows, CrossFlow wanted, int link, double share)
{
    CrossFlow *cross = g_memdup2(&wanted, sizeof wanted);
    cross->flow.max_bytes_per_s = share * cross->fabric->topology->links[link].bytes_per_s;
    cross->flow.drained = emit;
    cross->flow.interrupted = wait_to_retry;
    cross->flow.timer.background = true;
    cross->retry = (Timer){retry, .background = true, .upsets = true};
    cross->fabric->n_cross_flows++;
    g_ptr_array_add(flows, cross);
    emit(&cross->flow);
}

/* Sources lie on other leaves, where there are any. */
static void add_towards(GPtrArray *flows, CrossFlow wanted, const Impairment *impairment)
{
    const Topology *topology = wanted.fabric->topology;
    int first = (int)gsl_rng_uniform_int(impairment->random, topology->n_hcas);
    wanted.from = first;
    while (topology->hcas[wanted.from].leaf == topology->hcas[wanted.to].leaf) {
        wanted.from = (wanted.from + 1) % topology->n_hcas;
        if (wanted.from == first) {
            wanted.from = wanted.to;
            wanted.flow.path = (Path){1, {2 * topology->hcas[wanted.to].link + 1}};
            break;
        }
    }
    if (wanted.from != wanted.to || wanted.reaches_end)
        add(flows, wanted, topology->hcas[wanted.to].link, impairment->cross_share);
}

GPtrArray *cross_traffic_start(Fabric *fabric, Part part, const Impairment *impairment, Cause *cause)
{
    const Topology *topology = fabric->topology;
    GPtrArray *flows = g_ptr_array_new_with_free_func(stop);
    g_autoptr(GArray) links = topology_links_of(topology, part);
    for (guint i = 0; i < links->len; i++) {
        int link = g_array_index(links, int, i);
        int hca = ~topology->links[link].ends[0].vertex;
        for (int n = 0; n < impairment->cross_flows; n++) {
            CrossFlow wanted = {.fabric = fabric, .cause = cause};
            if (part.kind == PART_LINK || part.kind == PART_SWITCH) {
                for (int channel = 2 * link; channel < 2 * link + 2; channel++) {
                    wanted.flow.path = (Path){1, {channel}};
                    add(flows, wanted, link, impairment->cross_share);
                }
            } else if (hca >= 0) {
                wanted.to = hca;
                wanted.reaches_end = part.kind != PART_FABRIC;
                add_towards(flows, wanted, impairment);
            }
        }
    }
    return flows;
}

void cross_traffic_count_hits(Fabric *fabric, const Path *path)
{
    const Cause *counted = NULL;
    for (int hop = 0; hop < path->length; hop++) {
        int count;
        Flow *const *flows = flows_on(fabric->flows, path->channels[hop], &count);
        for (int i = 0; i < count; i++) {
            Cause *cause = is_cross_traffic(flows[i]) ? OWNER_OF(flows[i], CrossFlow, flow)->cause : NULL;
            if (cause && cause != counted) {
                cause->hits++;
                counted = cause;
            }
        }
    }
}
