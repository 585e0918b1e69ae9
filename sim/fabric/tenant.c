#include "sim/fabric/tenant.h"

#include "sim/fabric/channels.h"

#include <math.h>

/* A channel that the tenant has lost may be listed still, and one that it has won back, twice. */
#define FOR_EACH_CHANNEL(tenant, channel)                                                           \
    for (guint place = 0; place < (tenant)->channels->len; place++)                                 \
        if (((channel) = &(tenant)->flows->channels[g_array_index((tenant)->channels, int, place)]) \
                ->tenant == (tenant))

void tenant_init(Tenant *tenant, Flows *flows, void (*disturbed)(Tenant *tenant))
{
    *tenant = (Tenant){disturbed, -INFINITY, .flows = flows,
                       .channels = g_array_new(false, false, sizeof(int)), .link = {tenant}};
    g_queue_push_tail_link(&flows->tenants, &tenant->link);
}

void tenant_clear(Tenant *tenant)
{
    Channel *channel;
    FOR_EACH_CHANNEL (tenant, channel)
        channel->tenant = NULL;
    g_queue_unlink(&tenant->flows->tenants, &tenant->link);
    g_clear_pointer(&tenant->channels, g_array_unref);
}

void tenant_forget_samples(Tenant *tenant)
{
    tenant->n_repeats = 0;
    tenant_settle_repeats(tenant);
}

void tenant_settle_repeats(Tenant *tenant)
{
    Channel *channel;
    FOR_EACH_CHANNEL (tenant, channel) {
        channel->carried_bytes += channel->sampled_bytes * tenant->n_repeats;
        channel->sampled_bytes = 0;
    }
    tenant->n_repeats = 0;
}

static void disturb(Tenant *tenant)
{
    tenant->disturbed_s = tenant->flows->events->now_s;
    tenant->disturbed(tenant);
}

void tenants_disturb_all(Flows *flows)
{
    for (GList *link = flows->tenants.head; link; link = link->next)
        disturb(link->data);
}

static bool carries_others(const Channel *channel, const Tenant *tenant)
{
    for (int i = 0; i < channel->count; i++)
        if (channel->flows[i]->tenancy.tenant != tenant)
            return true;
    return false;
}

void tenants_meet(Flows *flows, int index, const Flow *flow)
{
    Channel *channel = &flows->channels[index];
    Tenant *comer = flow->tenancy.tenant && flow->tenancy.tenant->channels ? flow->tenancy.tenant : NULL;
    if (channel->tenant && channel->tenant != comer) {
        disturb(channel->tenant);
        if (channel->tenant->n_repeats == 0)
            channel->tenant = NULL;
    }
    if (!comer)
        return;
    if (!channel->tenant && !carries_others(channel, comer)) {
        channel->tenant = comer;
        channel->sampled_bytes = 0;
        g_array_append_val(comer->channels, index);
    }
    if (channel->tenant != comer)
        disturb(comer);
    else if (flow->tenancy.sampled)
        channel->sampled_bytes += flow->remaining_bytes;
}

double tenants_repeated_bytes(const Flows *flows, const Channel *channel)
{
    const Tenant *tenant = channel->tenant;
    if (tenant->n_repeats == 0)
        return 0;
    double share = (flows->events->now_s - tenant->repeats_since_s) /
                   (tenant->repeats_until_s - tenant->repeats_since_s);
    return channel->sampled_bytes * tenant->n_repeats * fmin(share, 1);
}
