#include "sim/mpi/messages/shortcuts/ring_pace.h"

#include <math.h>

/* Of a round's time. The mean of the watched rounds is then off by half of this at most. */
#define TOLERANCE 0.01

enum { SEND, WIRE, FLIGHT, FETCH, LOCAL, N_PARTS };

static bool send_waits(const Watch *watch)
{
    return watch->sent_s > watch->ready_s;
}

/* A rank that finds an envelope waiting replies to it before it sends its own. */
static bool replies_first(const Watch *watch)
{
    return watch->incoming.announced_s <= watch->posted_s;
}

static void measure(const Watch *round, int n_lanes, int lane, double parts_s[N_PARTS])
{
    const Watch *watch = &round[lane];
    const Watch *sender = &round[watch->previous];
    const Passage *incoming = &watch->incoming;
    double own_due_s = round[watch->next].incoming.due_s;
    double matched_s = MAX(incoming->announced_s, replies_first(watch) ? watch->ready_s : own_due_s);
    double received_s = MAX(watch->received_s, matched_s);
    parts_s[SEND] = incoming->due_s - sender->ready_s - (replies_first(sender) ? sender->reply_s : 0);
    parts_s[WIRE] = incoming->wire_s;
    parts_s[FLIGHT] = incoming->announced_s - incoming->drained_s;
    parts_s[FETCH] = received_s - matched_s;
    parts_s[LOCAL] = watch[n_lanes].ready_s - MAX(received_s, send_waits(watch) ? watch->sent_s : own_due_s);
}

static double round_s(const Pace *pace)
{
    return pace->send_s + pace->wire_s + pace->flight_s + pace->fetch_s + pace->local_s;
}

/* Returns how far the lane's rounds may be from the pace. */
static double fit_lane(const Watch *watches, int n_lanes, int n_rounds, int lane, Pace *pace)
{
    const Watch *first = &watches[lane];
    double least_s[N_PARTS] = {0};
    double most_s[N_PARTS] = {0};
    double mean_s[N_PARTS] = {0};
    for (int round = 0; round < n_rounds; round++) {
        const Watch *watch = first + round * n_lanes;
        if (watch->n_sends != 1 || watch->n_receives != 1 || send_waits(watch) != send_waits(first))
            return INFINITY;
        double parts_s[N_PARTS];
        measure(watches + round * n_lanes, n_lanes, lane, parts_s);
        for (int part = 0; part < N_PARTS; part++) {
            mean_s[part] += parts_s[part] / n_rounds;
            least_s[part] = round ? MIN(least_s[part], parts_s[part]) : parts_s[part];
            most_s[part] = round ? MAX(most_s[part], parts_s[part]) : parts_s[part];
        }
    }
    double range_s = 0;
    for (int part = 0; part < N_PARTS; part++)
        range_s += most_s[part] - least_s[part];
    *pace = (Pace){mean_s[SEND],     mean_s[WIRE],   mean_s[FLIGHT],
                   mean_s[FETCH],    first->reply_s, mean_s[LOCAL],
                   first->previous,  first->next,    (float)first->sent_bytes,
                   send_waits(first)};
    return range_s;
}

bool ring_pace_fit(const Watch *watches, int n_lanes, int n_rounds, Pace *paces)
{
    double widest_s = 0;
    double sum_s = 0;
    double slowest_s = 0;
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        double range_s = fit_lane(watches, n_lanes, n_rounds, lane, &paces[lane]);
        if (isinf(range_s))
            return false;
        widest_s = MAX(widest_s, range_s);
        sum_s += round_s(pace);
        slowest_s = MAX(slowest_s, MAX(pace->wire_s, pace->fetch_s + pace->local_s));
    }
    return widest_s <= TOLERANCE * MAX(slowest_s, sum_s / n_lanes);
}

double ring_pace_longest_s(const Pace *paces, int n_lanes)
{
    double longest_s = 0;
    for (int lane = 0; lane < n_lanes; lane++)
        longest_s = MAX(longest_s, round_s(&paces[lane]) + paces[lane].reply_s);
    return longest_s;
}

void ring_pace_step(const Pace *restrict paces, int n_lanes, Stride *restrict strides)
{
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        Stride *stride = &strides[lane];
        double heard_s = strides[pace->previous].ready_s + pace->send_s + pace->wire_s + pace->flight_s;
        stride->free_s = stride->ready_s + (heard_s <= stride->posted_s ? pace->reply_s : 0);
    }
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        Stride *stride = &strides[lane];
        double due_s = strides[pace->previous].free_s + pace->send_s;
        stride->link_free_s = MAX(due_s, stride->link_free_s) + pace->wire_s;
        double heard_s = stride->link_free_s + pace->flight_s;
        double able_s = stride->ready_s + (heard_s <= stride->posted_s ? 0 : paces[pace->next].send_s);
        stride->received_s = MAX(heard_s, able_s) + pace->fetch_s;
    }
    for (int lane = 0; lane < n_lanes; lane++) {
        const Pace *pace = &paces[lane];
        Stride *stride = &strides[lane];
        double sent_s =
            pace->send_waits ? strides[pace->next].received_s : stride->free_s + paces[pace->next].send_s;
        stride->posted_s = MAX(stride->received_s, sent_s);
        stride->ready_s = stride->posted_s + pace->local_s;
    }
}
