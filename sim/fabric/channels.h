/* The insides of Flows, for the solver, its pools and its tenants alone. */
#pragma once

#include "sim/fabric/flows.h"

/* One cache line. */
typedef struct {
    _Alignas(64) double capacity;
    double load, carried_bytes;
    Flow **flows; /* `alone` until a second flow comes */
    Flow *alone;
    int count, room;
    int share;   /* 1 + its place among the shares being solved, or 0 */
    int sampler; /* of its tenant's sampled flows */
    Tenant *tenant;
} Channel;

/* What is counted for a channel's tenants. */
typedef struct {
    double sampled_bytes, sampled_wait_s; /* of the present one */
    double repeated_wait_s;               /* of all so far */
} Lease;

/* A channel with several flows, during a solve. */
typedef struct {
    int channel;
    int n_open, n_solving;
    double left;    /* capacity not yet given out */
    double level;   /* the rate of the flows that it limits; INFINITY if it limits none */
    double fastest; /* among the flows being solved */
} Share;

struct Flows {
    Events *events;
    Timer solve;
    Channel *channels;
    Lease *leases; /* by channel */
    int n_channels;
    Flow **solving, **open;
    int n_solving, solving_room;
    Share *shares;
    int *active;
    int n_shares;
    int n_pools;
    GQueue tenants;
    uint64_t n_changes;
};

/* A flow that has or meets a tenant is about to take a seat on channel `index`. */
void tenants_meet(Flows *flows, int index, const Flow *flow);

/* What its tenant's repeats have added to a channel's bytes so far. */
double tenants_repeated_bytes(const Flows *flows, int index);
