/* Flows that share channels by max-min fairness. A channel is one direction of a link. */
#pragma once

#include "sim/base/events.h"
#include "sim/fabric/tenant.h"

#define PATH_MAX_CHANNELS 12

typedef struct {
    int length;
    int channels[PATH_MAX_CHANNELS];
    double latency_s; /* one way */
} Path;

typedef struct Flows Flows;

/* Embedded in its owner, who sets the first five fields. */
typedef struct Flow {
    double remaining_bytes;
    double max_bytes_per_s;                 /* INFINITY if only the channels limit it */
    void (*drained)(struct Flow *flow);     /* its last byte has left */
    void (*interrupted)(struct Flow *flow); /* it was stopped by flows_interrupt */
    Tenancy tenancy;
    Timer timer;
    Flows *flows;      /* NULL unless it is running */
    struct Pool *pool; /* while it has one, `bytes_per_s` is 0 */
    double bytes_per_s, since_s, trial_bytes_per_s, started_bytes, started_s;
    int bottleneck; /* a channel, or -1 for its own limit */
    int solving;    /* 1 + its place among the flows being solved, or 0 */
    Path path;
    int seats[PATH_MAX_CHANNELS]; /* its place in each channel's list */
} Flow;

Flows *flows_new(Events *events, int n_channels);
void flows_free(Flows *flows);

/* The capacity must be above zero: a dead channel has its flows interrupted and is not routed over. */
void flows_set_capacity(Flows *flows, int channel, double bytes_per_s);
double flows_capacity(const Flows *flows, int channel);

/* The owner fills in `flow->path` first. */
void flows_start(Flows *flows, Flow *flow);

/* Takes a running flow off its path, with `remaining_bytes` up to date. */
void flows_stop(Flow *flow);

/* Stops every flow on a channel and tells each one's owner. */
void flows_interrupt(Flows *flows, int channel);

/* The flows now on a channel. The list holds until the next start or stop. */
Flow *const *flows_on(const Flows *flows, int channel, int *count);

/* The bytes that have crossed a channel so far. */
double flows_carried_bytes(const Flows *flows, int channel);

/* Counts bytes that no flow has brought. False if flows are on the channel. */
bool flows_carry_at_once(Flows *flows, int channel, double bytes);
