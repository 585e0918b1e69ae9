#include "sim/mpi/messages/ring_pace.h"

#include <math.h>

/* Of the slowest lane's round. The mean of the watched rounds is then off by half of this at most. */
#define TOLERANCE 0.01

enum { SEND, WIRE, FLIGHT, FETCH, LOCAL, N_PARTS };

static bool send_waits(const Watch *watch, int round)
{
    return watch->sent_s[round] > watch->ready_s[round];
}

static void measure(const Watch *watches, int lane, int round, double parts_s[N_PARTS])
{
    const Watch *watch = &watches[lane];
    const Passage *incoming = &watch->incoming[round];
    double sender_ready_s = watches[watch->previous].ready_s[round];
    double received_s = MAX(watch->received_s[round], watch->ready_s[round]);
    double sent_s =
        send_waits(watch, round) ? watch->sent_s[round] : watches[watch->next].incoming[round].due_s;
    parts_s[SEND] = incoming->due_s - sender_ready_s;
    parts_s[WIRE] = incoming->wire_s;
    parts_s[FLIGHT] = incoming->announced_s - incoming->drained_s;
    parts_s[FETCH] = received_s - MAX(incoming->announced_s, watch->ready_s[round]);
    parts_s[LOCAL] = watch->ready_s[round + 1] - MAX(received_s, sent_s);
}

/* Returns how much the lane's rounds differ. */
static double fit_lane(const Watch *watches, int lane, Pace *pace)
{
    const Watch *watch = &watches[lane];
    double parts_s[WATCHED_ROUNDS][N_PARTS];
    for (int round = 0; round < WATCHED_ROUNDS; round++) {
        if (send_waits(watch, round) != send_waits(watch, 0))
            return INFINITY;
        measure(watches, lane, round, parts_s[round]);
    }
    double means_s[N_PARTS] = {0};
    double range_s = 0;
    for (int part = 0; part < N_PARTS; part++) {
        double least_s = INFINITY;
        double most_s = -INFINITY;
        for (int round = 0; round < WATCHED_ROUNDS; round++) {
            means_s[part] += parts_s[round][part] / WATCHED_ROUNDS;
            least_s = MIN(least_s, parts_s[round][part]);
            most_s = MAX(most_s, parts_s[round][part]);
        }
        range_s += most_s - least_s;
    }
    *pace = (Pace){means_s[SEND],  means_s[WIRE],   means_s[FLIGHT], means_s[FETCH],
                   means_s[LOCAL], watch->previous, watch->next,     send_waits(watch, 0)};
    return range_s;
}

bool ring_pace_fit(const Watch *watches, int n_lanes, Pace *paces)
{
    double widest_s = 0;
    double sum_s = 0;
    double slowest_s = 0;
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        double range_s = fit_lane(watches, lane, &paces[lane]);
        if (isinf(range_s))
            return false;
        widest_s = MAX(widest_s, range_s);
        sum_s += pace->send_s + pace->wire_s + pace->flight_s + pace->fetch_s + pace->local_s;
        slowest_s = MAX(slowest_s, MAX(pace->wire_s, pace->fetch_s + pace->local_s));
    }
    return widest_s <= TOLERANCE * MAX(slowest_s, sum_s / n_lanes);
}

void ring_pace_step(const Pace *restrict paces, int n_lanes, Stride *restrict strides)
{
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        Stride *stride = &strides[lane];
        double due_s = strides[pace->previous].ready_s + pace->send_s;
        double drained_s = MAX(due_s, stride->link_free_s) + pace->wire_s;
        stride->link_free_s = drained_s;
        stride->received_s = MAX(drained_s + pace->flight_s, stride->ready_s) + pace->fetch_s;
    }
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        Stride *stride = &strides[lane];
        double sent_s =
            pace->send_waits ? strides[pace->next].received_s : stride->ready_s + paces[pace->next].send_s;
        stride->ready_s = MAX(stride->received_s, sent_s) + pace->local_s;
    }
}
