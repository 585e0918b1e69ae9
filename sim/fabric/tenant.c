#include "sim/fabric/tenant.h"

#include "sim/fabric/channels.h"

#include <math.h>

/* A channel that the tenant has lost may be listed still, and one that it has won back, twice. */
#define FOR_EACH_CHANNEL(tenant, channel)                                                           \
    for (guint place = 0; place < (tenant)->channels->len; place++)                                 \
        if (((channel) = &(tenant)->flows->channels[g_array_index((tenant)->channels, int, place)]) \
                ->tenant == (tenant))

static Lease *lease_of(const Flows *flows, const Channel *channel)
{
    return &flows->leases[channel - flows->channels];
}

void tenant_init(Tenant *tenant, Flows *flows, void (*disturbed)(Tenant *tenant))
{
    *tenant = (Tenant){disturbed, -INFINITY, .flows = flows,
                       .channels = g_array_new(false, false, sizeof(int)), .link = {tenant}};
    g_queue_push_tail_link(&flows->tenants, &tenant->link);
}

void tenant_clear(Tenant *tenant)
{
    tenant_forget_samples(tenant);
    g_queue_unlink(&tenant->flows->tenants, &tenant->link);
    g_clear_pointer(&tenant->channels, g_array_unref);
}

void tenant_forget_samples(Tenant *tenant)
{
    Channel *channel;
    FOR_EACH_CHANNEL (tenant, channel)
        channel->tenant = NULL;
    g_array_set_size(tenant->channels, 0);
    tenant->samples_share = false;
}

GArray *tenant_copy_samples(const Tenant *tenant)
{
    GArray *samples = g_array_sized_new(false, false, sizeof(ChannelSample), tenant->channels->len);
    const Channel *channel;
    FOR_EACH_CHANNEL (tenant, channel) {
        const Lease *lease = lease_of(tenant->flows, channel);
        ChannelSample sample = {(int)(channel - tenant->flows->channels), lease->sampled_bytes,
                                lease->sampled_wait_s};
        g_array_append_val(samples, sample);
    }
    return samples;
}

void tenant_settle_repeats(Tenant *tenant)
{
    Channel *channel;
    FOR_EACH_CHANNEL (tenant, channel) {
        Lease *lease = lease_of(tenant->flows, channel);
        channel->carried_bytes += lease->sampled_bytes * tenant->n_repeats;
        *lease = (Lease){0, 0, lease->repeated_wait_s + lease->sampled_wait_s * tenant->n_repeats};
    }
    tenant->n_repeats = 0;
}

void tenant_disturb(Tenant *tenant)
{
    tenant->disturbed_s = tenant->flows->events->now_s;
    tenant->disturbed(tenant);
}

void tenants_disturb_all(Flows *flows)
{
    flows->n_changes++;
    for (GList *link = flows->tenants.head; link; link = link->next)
        tenant_disturb(link->data);
}

static bool carries_others(const Channel *channel, const Tenant *tenant)
{
    for (int i = 0; i < channel->count; i++)
        if (channel->flows[i]->tenancy.tenant != tenant)
            return true;
    return false;
}

uint64_t tenants_changes(const Flows *flows)
{
    return flows->n_changes;
}

/* Whether the channel is now the tenant's, which may be NULL. */
static bool enter(Flows *flows, int index, Tenant *comer)
{
    Channel *channel = &flows->channels[index];
    if (channel->tenant && channel->tenant != comer) {
        tenant_disturb(channel->tenant);
        if (channel->tenant->n_repeats == 0)
            channel->tenant = NULL;
    }
    if (comer && !channel->tenant && !carries_others(channel, comer)) {
        channel->tenant = comer;
        channel->sampler = 0;
        flows->leases[index].sampled_bytes = flows->leases[index].sampled_wait_s = 0;
        g_array_append_val(comer->channels, index);
    }
    return channel->tenant == comer;
}

bool tenant_claim(Tenant *tenant, const GArray *samples)
{
    tenant_forget_samples(tenant);
    for (guint i = 0; i < samples->len; i++) {
        const ChannelSample *sample = &g_array_index(samples, ChannelSample, i);
        if (!enter(tenant->flows, sample->channel, tenant))
            return false;
        tenant->flows->leases[sample->channel].sampled_bytes = sample->bytes;
        tenant->flows->leases[sample->channel].sampled_wait_s = sample->wait_s;
    }
    return true;
}

void tenants_meet(Flows *flows, int index, const Flow *flow)
{
    Tenancy tenancy = flow->tenancy;
    Tenant *comer = tenancy.tenant && tenancy.tenant->channels ? tenancy.tenant : NULL;
    bool has_it = enter(flows, index, comer);
    if (comer && !has_it)
        tenant_disturb(comer);
    if (!comer || !has_it || !tenancy.sampler)
        return;
    Channel *channel = &flows->channels[index];
    comer->samples_share |= channel->sampler && channel->sampler != tenancy.sampler;
    channel->sampler = tenancy.sampler;
    flows->leases[index].sampled_bytes += flow->remaining_bytes;
}

void tenants_note_wait(Flows *flows, int index, Tenancy tenancy, double wait_s)
{
    if (tenancy.sampler && flows->channels[index].tenant == tenancy.tenant)
        flows->leases[index].sampled_wait_s += wait_s;
}

static double repeats_so_far(const Flows *flows, int index)
{
    const Tenant *tenant = flows->channels[index].tenant;
    if (!tenant || tenant->n_repeats == 0)
        return 0;
    double share = (flows->events->now_s - tenant->repeats_since_s) /
                   (tenant->repeats_until_s - tenant->repeats_since_s);
    return tenant->n_repeats * fmin(share, 1);
}

double tenants_repeated_bytes(const Flows *flows, int index)
{
    return flows->leases[index].sampled_bytes * repeats_so_far(flows, index);
}

double tenants_repeated_wait_s(const Flows *flows, int index)
{
    const Lease *lease = &flows->leases[index];
    return lease->repeated_wait_s + lease->sampled_wait_s * repeats_so_far(flows, index);
}
