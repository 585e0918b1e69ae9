/* Traffic that wants to know whether it has its channels to itself, so that it can stand in for many repeats
 * of one sampled set of flows without running them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Tenant {
    /* Other traffic has come onto one of its channels, or the fabric has changed. Must not start or stop
     * flows. */
    void (*disturbed)(struct Tenant *tenant);
    double disturbed_s; /* the last time */
    /* While it stands in for repeats, the channels count the sampled bytes this many times, spread evenly. */
    double n_repeats, repeats_since_s, repeats_until_s;
    struct Flows *flows;
    GArray *channels;
    GList link;
} Tenant;

/* Whose a flow is. Zeroed, it is no tenant's. */
typedef struct {
    Tenant *tenant;
    bool sampled;
} Tenancy;

void tenant_init(Tenant *tenant, struct Flows *flows, void (*disturbed)(Tenant *tenant));
void tenant_clear(Tenant *tenant);

void tenant_forget_samples(Tenant *tenant);

/* The repeats are over: their bytes become part of what the channels have carried. */
void tenant_settle_repeats(Tenant *tenant);

/* To be called whenever links, routes or ranks change. */
void tenants_disturb_all(struct Flows *flows);
