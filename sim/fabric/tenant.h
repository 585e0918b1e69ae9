/* Traffic that wants to know whether it has its channels to itself, so that it can stand in for many repeats
 * of one sampled set of flows without running them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Tenant {
    /* Other traffic has come onto one of its channels, or the fabric has changed. Must not start or stop
     * flows. */
    void (*disturbed)(struct Tenant *tenant);
    double disturbed_s; /* the last time */
    /* While it stands in for repeats, the channels count the sampled bytes this many times, spread evenly. */
    double n_repeats, repeats_since_s, repeats_until_s;
    bool samples_share; /* two samplers have used one channel */
    struct Flows *flows;
    GArray *channels;
    GList link;
} Tenant;

/* Whose a flow is. Zeroed, it is no tenant's. */
typedef struct {
    Tenant *tenant;
    int sampler; /* 0, or which of its senders the flow is a sample of */
} Tenancy;

void tenant_init(Tenant *tenant, struct Flows *flows, void (*disturbed)(Tenant *tenant));
void tenant_clear(Tenant *tenant);

/* Gives up its channels, until its flows next use them. */
void tenant_forget_samples(Tenant *tenant);

typedef struct {
    int channel;
    double bytes, wait_s;
} ChannelSample;

/* Of ChannelSample. */
GArray *tenant_copy_samples(const Tenant *tenant);

/* Takes the channels of copied samples, as if it had just sampled them. False if one is in other use. */
bool tenant_claim(Tenant *tenant, const GArray *samples);

void tenant_disturb(Tenant *tenant);

/* The repeats are over: their bytes become part of what the channels have carried. */
void tenant_settle_repeats(Tenant *tenant);

/* To be called whenever links, routes or ranks change. */
void tenants_disturb_all(struct Flows *flows);

/* How often that has been. */
uint64_t tenants_changes(const struct Flows *flows);

/* A flow has kept the port of channel `index` waiting, and so would its repeats. */
void tenants_note_wait(struct Flows *flows, int index, Tenancy tenancy, double wait_s);
double tenants_repeated_wait_s(const struct Flows *flows, int index);
