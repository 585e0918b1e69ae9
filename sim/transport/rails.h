/* Rail failover: the adapters that the job has given up, and those that stand in for them. */
#pragma once

#include "sim/fabric/fabric.h"

/* Zeroed but for its first two fields, it has given up none. */
typedef struct {
    Fabric *fabric;
    Recorder *recorder;
    GHashTable *given_up; /* a set of adapters; NULL until the first */
} RailFailover;

void rail_failover_clear(RailFailover *failover);

/* A connection has run out of retries. Gives up the endpoint's adapter if that is down and the node has a
 * working one, and returns whether it did. */
bool rail_failover_give_up(RailFailover *failover, Endpoint endpoint, double now_s);

/* The endpoint, moved off an adapter that was given up and is still down. */
Endpoint rail_failover_redirect(RailFailover *failover, Endpoint endpoint);
