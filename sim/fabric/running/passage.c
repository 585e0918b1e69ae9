#include "sim/fabric/running/passage.h"

#include "sim/fabric/running/strikes.h"
#include "sim/fabric/running/subnet_manager.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* True the first time that the present walk meets a strike. */
static bool first_meeting(const Fabric *fabric, Strike *strike)
{
    bool first = strike->visit != fabric->n_visits;
    strike->visit = fabric->n_visits;
    return first;
}

/* Multiples of the golden ratio spread the chosen destinations evenly, whatever their share. */
static bool swallows(const Impairment *impairment, int to)
{
    return impairment->swallowed_share > 0 && fmod(to * 0.6180339887498949, 1) < impairment->swallowed_share;
}

static bool narrows(const Impairment *impairment)
{
    return impairment->lanes || impairment->lane_bytes_per_s > 0 || impairment->bandwidth_share > 0;
}

static bool cross(Fabric *fabric, int channel, int to)
{
    const LinkState *state = &fabric->links[channel / 2];
    if (state->phase != LINK_ACTIVE) {
        strikes_count_losses(fabric, channel, 1);
        return false;
    }
    for (GSList *item = state->strikes; item; item = item->next) {
        Strike *strike = item->data;
        if (swallows(&strike->impairment, to)) {
            strike->cause->hits++;
            counters_add(fabric->counters, channel ^ 1, PORT_RCV_SWITCH_RELAY_ERRORS, 1);
            return false;
        }
        strike->cause->hits += first_meeting(fabric, strike) && narrows(&strike->impairment);
    }
    return true;
}

static void avoid_unusable_links(Fabric *fabric, int from, int to, Path *path, bool *arrives)
{
    for (int i = 0; i < path->length; i++) {
        int link = path->channels[i] / 2;
        if (!fabric->router->unusable[link])
            continue;
        if (router_detour(fabric->router, from, to, path)) {
            *arrives = true;
            fabric->links[link].downed_by->hits++;
            manager_tell_reroute(fabric, link);
        }
        return;
    }
}

bool passage_route(Fabric *fabric, int from, int to, Path *path)
{
    bool arrives = tables_trace(fabric->tables, from, to, path);
    if (fabric->router->n_unusable)
        avoid_unusable_links(fabric, from, to, path, &arrives);
    fabric->n_visits++;
    for (int i = 0; i < path->length; i++) {
        if (!cross(fabric, path->channels[i], to)) {
            path->length = i + 1;
            return false;
        }
    }
    return arrives;
}

double passage_delay_s(Fabric *fabric, const Path *path)
{
    double delay_s = 0;
    fabric->n_visits++;
    for (int i = 0; i < path->length && path->channels[i] < 2 * fabric->topology->n_links; i++) {
        for (GSList *item = fabric->links[path->channels[i] / 2].strikes; item; item = item->next) {
            Strike *strike = item->data;
            const Impairment *impairment = &strike->impairment;
            if (impairment->add_latency_s + impairment->jitter_s == 0 || !first_meeting(fabric, strike))
                continue;
            strike->cause->hits++;
            delay_s += impairment->add_latency_s;
            if (impairment->jitter_s > 0)
                delay_s += gsl_ran_exponential(impairment->random, impairment->jitter_s);
        }
    }
    return delay_s;
}
