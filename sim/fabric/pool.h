/* Many flows that all cross one channel, and meet no other flow and no narrower channel. Each gets an equal
 * share, so one clock of the bytes served to each stands in for all their rates and timers, and a start or an
 * end costs the logarithm of their number. For the solver alone. */
#pragma once

#include "sim/fabric/channels.h"

enum { FEWEST_POOLED = 64 };

/* A member's `remaining_bytes` is the reading of the clock at which it drains, and its channels have no load.
 */
typedef struct Pool {
    Flows *flows;
    int channel, count;
    double least_limit_bytes_per_s; /* of its members so far */
    double served_bytes, since_s;
    GSequence *members; /* in the order in which they drain */
    Timer timer;        /* of the first */
} Pool;

/* Whether the flows now on a channel could be pooled. */
bool pool_can_form(Flows *flows, int channel);

Pool *pool_new(Flows *flows, int channel, void (*first_drained)(Timer *timer));
void pool_free(Pool *pool);

/* The pool whose members are on a channel, or NULL. */
static inline Pool *pool_on(const Flows *flows, int channel)
{
    return flows->n_pools && flows->channels[channel].count ? flows->channels[channel].flows[0]->pool : NULL;
}

/* For a flow that has not yet taken its seats. */
bool pool_admits(const Pool *pool, const Flow *flow);

/* Both have `remaining_bytes` up to date outside the pool. */
void pool_add(Pool *pool, Flow *flow);
Flow *pool_take_first(Pool *pool);

double pool_remaining_bytes(const Pool *pool, const Flow *flow);

/* False once its members are few, or one's own limit might bind. */
bool pool_is_sound(const Pool *pool);
