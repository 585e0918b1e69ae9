#include "sim/fabric/running/credit_stall.h"

/* Leaves the root of a stall as its flows' bottleneck. */
#define SLACK 1.001

static void limit(Fabric *fabric, int channel, double bytes_per_s)
{
    if (bytes_per_s * SLACK >= flows_capacity(fabric->flows, channel))
        return;
    flows_set_capacity(fabric->flows, channel, bytes_per_s);
    g_array_append_val(fabric->stall.channels, channel);
}

static void limit_feeders(Fabric *fabric, int channel, Cause *cause)
{
    int count;
    Flow *const *flows = flows_on(fabric->flows, channel, &count);
    for (int i = 0; i < count; i++) {
        const int *channels = flows[i]->path.channels;
        int hop = 0;
        while (channels[hop] != channel)
            hop++;
        cause->hits += !cause->hits && !is_cross_traffic(flows[i]);
        if (hop == 0)
            continue;
        int n_feeding;
        flows_on(fabric->flows, channels[hop - 1], &n_feeding);
        limit(fabric, channels[hop - 1], flows_capacity(fabric->flows, channel) / count * n_feeding * SLACK);
    }
}

static void spread_from(Fabric *fabric, const Strike *strike, int link)
{
    GArray *stalled = fabric->stall.channels;
    int root = 2 * link + 1;
    guint first = stalled->len;
    g_array_append_val(stalled, root);
    if (strike->impairment.drain_share < 1)
        limit(fabric, root, fabric->links[link].bytes_per_s * strike->impairment.drain_share);
    for (guint i = first; i < stalled->len; i++)
        limit_feeders(fabric, g_array_index(stalled, int, i), strike->cause);
}

static void work_out(Timer *timer)
{
    Fabric *fabric = OWNER_OF(timer, Fabric, stall.review);
    GArray *stalled = fabric->stall.channels;
    for (guint i = 0; i < stalled->len; i++) {
        int channel = g_array_index(stalled, int, i);
        flows_set_capacity(fabric->flows, channel, fabric->links[channel / 2].bytes_per_s);
    }
    g_array_set_size(stalled, 0);
    for (guint i = 0; i < fabric->strikes->len; i++) {
        const Strike *strike = fabric->strikes->pdata[i];
        for (guint j = 0; strike->impairment.drain_share > 0 && j < strike->links->len; j++)
            spread_from(fabric, strike, g_array_index(strike->links, int, j));
    }
}

void credit_stall_review(Fabric *fabric)
{
    if (!timer_is_set(&fabric->stall.review))
        events_set(fabric->events, &fabric->stall.review, fabric->events->now_s);
}

void credit_stall_init(Fabric *fabric)
{
    fabric->stall = (CreditStall){g_array_new(false, false, sizeof(int)), {work_out, .background = true}};
}

void credit_stall_clear(Fabric *fabric)
{
    events_cancel(fabric->events, &fabric->stall.review);
    g_array_unref(fabric->stall.channels);
}
