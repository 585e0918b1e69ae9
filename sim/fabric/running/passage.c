#include "sim/fabric/running/passage.h"

#include "sim/fabric/running/strikes.h"
#include "sim/fabric/running/subnet_manager.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* Assumed: the time that the two adapters take to send a NAK and to act on it. */
#define NAK_TURNAROUND_S 2e-6
#define MTU_BYTES 4096.0
#define HEADER_BYTES 28
#define MOST_LOSS 0.999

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

static GSList *strikes_on(const Fabric *fabric, int channel)
{
    return fabric->was_struck[channel / 2] ? fabric->links[channel / 2].strikes : NULL;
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
        bool drains_slowly =
            channel % 2 && strike->impairment.drain_share > 0 && strike->impairment.drain_share < 1;
        strike->cause->hits +=
            first_meeting(fabric, strike) && (drains_slowly || narrows(&strike->impairment));
    }
    return true;
}

bool passage_cross(Fabric *fabric, int to, Path *path)
{
    fabric->n_visits++;
    for (int i = 0; i < path->length; i++) {
        if (fabric->was_struck[path->channels[i] / 2] && !cross(fabric, path->channels[i], to)) {
            path->length = i + 1;
            return false;
        }
    }
    return true;
}

static void avoid_unusable_links(Fabric *fabric, int from, int to, Path *path, bool *arrives)
{
    for (int i = 0; i < path->length; i++) {
        int link = path->channels[i] / 2;
        if (!fabric->was_struck[link] || !fabric->router->unusable[link])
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
    return passage_cross(fabric, to, path) && arrives;
}

static double loss_chance(const Impairment *impairment, double packet_bytes)
{
    double bits = 8 * (packet_bytes + HEADER_BYTES);
    return MIN(1 - (1 - impairment->packet_loss) * exp(bits * log1p(-impairment->bit_error_rate)), MOST_LOSS);
}

static void count_damage(Fabric *fabric, const Path *path, int hop, const Impairment *impairment,
                         double n_packets)
{
    int port = path->channels[hop] ^ 1;
    counters_add(fabric->counters, port, PORT_RCV_ERRORS, n_packets);
    counters_add(fabric->counters, port, SYMBOL_ERROR_COUNTER,
                 impairment->bit_error_rate > 0 ? n_packets : 0);
    /* A switch has begun to forward a packet before it sees the bad CRC, and can only mark it. */
    for (int i = hop + 1; i < path->length; i++)
        counters_add(fabric->counters, path->channels[i] ^ 1, PORT_RCV_REMOTE_PHYSICAL_ERRORS, n_packets);
}

/* What the sender puts on the wire after a lost packet, before the NAK has come back. */
static double window_bytes(const Fabric *fabric, const Path *path)
{
    double bytes_per_s = INFINITY;
    for (int i = 0; i < path->length; i++)
        bytes_per_s = MIN(bytes_per_s, fabric->links[path->channels[i] / 2].bytes_per_s);
    return MTU_BYTES + bytes_per_s * (2 * path->latency_s + NAK_TURNAROUND_S);
}

bool passage_draw_losses(Fabric *fabric, Path *path, double bytes, bool is_last, double *resent_bytes)
{
    fabric->n_visits++;
    for (int hop = 0; hop < path->length && path->channels[hop] < 2 * fabric->topology->n_links; hop++) {
        for (GSList *item = strikes_on(fabric, path->channels[hop]); item; item = item->next) {
            Strike *strike = item->data;
            const Impairment *impairment = &strike->impairment;
            if (impairment->packet_loss + impairment->bit_error_rate == 0 || !first_meeting(fabric, strike))
                continue;
            double chance = loss_chance(impairment, MIN(bytes, MTU_BYTES));
            if (is_last && gsl_ran_bernoulli(impairment->random, chance)) {
                count_damage(fabric, path, hop, impairment, 1);
                strike->cause->hits++;
                path->length = hop + 1;
                return false;
            }
            double n_packets = MAX(ceil(bytes / MTU_BYTES), 1) - is_last;
            double n_lost = n_packets > 0 && chance > 0
                                ? gsl_ran_negative_binomial(impairment->random, 1 - chance, n_packets)
                                : 0;
            count_damage(fabric, path, hop, impairment, n_lost);
            counters_add(fabric->counters, path->channels[0], PACKET_SEQ_ERR, n_lost);
            strike->cause->hits += n_lost > 0;
            *resent_bytes += n_lost * window_bytes(fabric, path);
        }
    }
    return true;
}

double passage_delay_s(Fabric *fabric, const Path *path)
{
    double delay_s = 0;
    fabric->n_visits++;
    for (int i = 0; i < path->length && path->channels[i] < 2 * fabric->topology->n_links; i++) {
        for (GSList *item = strikes_on(fabric, path->channels[i]); item; item = item->next) {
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
