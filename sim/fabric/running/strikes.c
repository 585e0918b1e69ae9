#include "sim/fabric/running/strikes.h"

#include "sim/fabric/running/credit_stall.h"
#include "sim/fabric/running/cross_traffic.h"
#include "sim/fabric/running/subnet_manager.h"
#include "sim/fabric/topology/border.h"
#include "sim/fabric/topology/names.h"

void strikes_count_losses(Fabric *fabric, int channel, int count)
{
    LinkState *state = &fabric->links[channel / 2];
    state->lost_traffic |= count > 0;
    state->downed_by->hits += count;
    for (GSList *item = state->strikes; item; item = item->next) {
        Strike *strike = item->data;
        if (strike->impairment.down && strike->cause != state->downed_by)
            strike->cause->hits += count;
    }
    for (GSList *item = fabric->manager.losses; item && fabric->manager.absent; item = item->next)
        ((Cause *)item->data)->hits += count;
    counters_add(fabric->counters, channel, PORT_XMIT_DISCARDS, count);
}

static void heal(Timer *timer)
{
    LinkState *state = OWNER_OF(timer, LinkState, timer);
    tenants_disturb_all(state->fabric->flows);
    manager_route_around(state->fabric, (int)(state - state->fabric->links));
}

static void end_training(Timer *timer)
{
    LinkState *state = OWNER_OF(timer, LinkState, timer);
    state->phase = LINK_INIT;
    state->trained_s = state->fabric->events->now_s;
    manager_trap(state->fabric, (int)(state - state->fabric->links));
}

static void set_link_timer(Fabric *fabric, LinkState *state, void (*fire)(Timer *timer), double delay_s)
{
    events_cancel(fabric->events, &state->timer);
    state->fabric = fabric;
    state->timer = (Timer){fire, .background = true, .upsets = true};
    events_set(fabric->events, &state->timer, fabric->events->now_s + delay_s);
}

static void take_down(Fabric *fabric, int link, Cause *cause)
{
    LinkState *state = &fabric->links[link];
    bool was_up = state->phase != LINK_TRAINING;
    if (state->phase == LINK_ACTIVE) {
        fabric->n_inactive++;
        state->lost_traffic = state->reroute_told = false;
    }
    state->phase = LINK_DOWN;
    state->downed_by = cause;
    state->healed_s = fabric->events->now_s + fabric->config->shield_s;
    events_cancel(fabric->events, &state->timer);
    if (fabric->config->shield && fabric->topology->links[link].ends[0].vertex >= 0)
        set_link_timer(fabric, state, heal, fabric->config->shield_s);
    for (int channel = 2 * link; channel < 2 * link + 2; channel++) {
        strikes_count_losses(fabric, channel, count_jobs_flows(fabric, channel));
        counters_add(fabric->counters, channel, LINK_DOWNED_COUNTER, was_up);
        flows_interrupt(fabric->flows, channel);
    }
    if (was_up)
        manager_trap(fabric, link);
}

static double trained_bytes_per_s(const Fabric *fabric, int link)
{
    const Link *healthy = &fabric->topology->links[link];
    double healthy_lane_bytes_per_s = generation_lane_bytes_per_s(healthy->generation);
    double width = 1;
    double speed = 1;
    double share = 1;
    for (GSList *item = fabric->links[link].strikes; item; item = item->next) {
        const Impairment *impairment = &((Strike *)item->data)->impairment;
        if (impairment->lanes)
            width = MIN(width, (double)impairment->lanes / healthy->lanes);
        if (impairment->lane_bytes_per_s > 0)
            speed = MIN(speed, impairment->lane_bytes_per_s / healthy_lane_bytes_per_s);
        if (impairment->bandwidth_share > 0)
            share *= impairment->bandwidth_share;
    }
    return healthy->bytes_per_s * width * speed * share;
}

static void update_capacity(Fabric *fabric, int link, Cause *cause)
{
    LinkState *state = &fabric->links[link];
    double bytes_per_s = trained_bytes_per_s(fabric, link);
    if (bytes_per_s == state->bytes_per_s)
        return;
    for (int channel = 2 * link; channel < 2 * link + 2; channel++) {
        if (bytes_per_s < state->bytes_per_s)
            cause->hits += count_jobs_flows(fabric, channel);
        counters_add(fabric->counters, channel, LINK_ERROR_RECOVERY_COUNTER, 1);
        flows_set_capacity(fabric->flows, channel, bytes_per_s);
    }
    state->bytes_per_s = bytes_per_s;
    counters_set_rate(fabric->counters, link, bytes_per_s);
}

/* Brings a link into line with its strikes, after `cause` has come or gone. */
static void update_link(Fabric *fabric, int link, Cause *cause)
{
    LinkState *state = &fabric->links[link];
    Cause *downing = NULL;
    for (GSList *item = state->strikes; item; item = item->next)
        if (((Strike *)item->data)->impairment.down)
            downing = ((Strike *)item->data)->cause;
    if (downing && state->phase != LINK_DOWN) {
        take_down(fabric, link, downing);
    } else if (downing) {
        state->downed_by = downing;
    } else if (state->phase == LINK_DOWN) {
        state->phase = LINK_TRAINING;
        set_link_timer(fabric, state, end_training, fabric->config->link_training_s);
    }
    update_capacity(fabric, link, cause);
}

/* The nodes of the first half of the job's ranks, as ints. */
static GArray *first_half_of_job(const Fabric *fabric)
{
    GArray *nodes = g_array_new(false, false, sizeof(int));
    for (int rank = 0; rank < platform_ranks(fabric->platform) / 2; rank++) {
        int node = platform_node_of_rank(fabric->platform, rank);
        g_array_append_val(nodes, node);
    }
    return nodes;
}

static GArray *links_struck(const Fabric *fabric, Part part, const Impairment *impairment)
{
    if (impairment->stops_manager)
        return g_array_new(false, false, sizeof(int));
    if (!impairment->border_only || part.kind == PART_NODE)
        return topology_links_of(fabric->topology, part);
    if (part.kind == PART_SWITCH)
        return border_of_subtree(fabric->topology, part.index);
    g_autoptr(GArray) nodes = first_half_of_job(fabric);
    return border_of_nodes(fabric->topology, nodes);
}

void strikes_impair(void *self, Cause *cause, Part part, const Impairment *impairment)
{
    Fabric *fabric = self;
    tenants_disturb_all(fabric->flows);
    Strike *strike = g_new(Strike, 1);
    *strike = (Strike){cause, *impairment, links_struck(fabric, part, impairment)};
    g_ptr_array_add(fabric->strikes, strike);
    fabric->n_swallowing += strike->impairment.swallowed_share > 0;
    if (impairment->stops_manager)
        manager_stop(fabric, cause);
    for (guint i = 0; i < strike->links->len; i++) {
        int link = g_array_index(strike->links, int, i);
        fabric->was_struck[link] = true;
        fabric->links[link].strikes = g_slist_prepend(fabric->links[link].strikes, strike);
        update_link(fabric, link, cause);
    }
    if (impairment->cross_flows)
        strike->cross_flows = cross_traffic_start(fabric, part, impairment, cause);
    fabric->stall.n_roots += impairment->drain_share > 0;
    if (fabric->stall.n_roots)
        credit_stall_review(fabric);
}

void strikes_mend(void *self, Cause *cause)
{
    Fabric *fabric = self;
    tenants_disturb_all(fabric->flows);
    for (guint place = fabric->strikes->len; place-- > 0;) {
        Strike *strike = fabric->strikes->pdata[place];
        if (strike->cause != cause)
            continue;
        if (strike->impairment.stops_manager)
            manager_release(fabric, cause);
        for (guint i = 0; i < strike->links->len; i++) {
            int link = g_array_index(strike->links, int, i);
            fabric->links[link].strikes = g_slist_remove(fabric->links[link].strikes, strike);
            update_link(fabric, link, cause);
        }
        if (fabric->stall.n_roots)
            credit_stall_review(fabric);
        fabric->stall.n_roots -= strike->impairment.drain_share > 0;
        fabric->n_swallowing -= strike->impairment.swallowed_share > 0;
        g_ptr_array_remove_index(fabric->strikes, place);
    }
}

void strike_free(void *data)
{
    Strike *strike = data;
    g_array_unref(strike->links);
    if (strike->cross_flows)
        g_ptr_array_unref(strike->cross_flows);
    g_free(strike);
}
