/* Rates are max-min fair when every flow has a bottleneck: a full channel on which no flow is faster. A
 * change re-solves only the flows that may have lost theirs, with all others held fixed, and widens that set
 * until no fixed flow is left without one. */
#include "sim/fabric/flows.h"

#include "sim/fabric/pool.h"

#include <glib.h>
#include <math.h>

#define TOLERANCE 1e-9

static void solve(Timer *timer);

Flows *flows_new(Events *events, int n_channels)
{
    Flows *flows = g_new(Flows, 1);
    *flows = (Flows){events,
                     {.fire = solve},
                     g_aligned_alloc0(n_channels, sizeof(Channel), _Alignof(Channel)),
                     g_new0(Lease, n_channels),
                     n_channels,
                     .shares = g_new(Share, n_channels),
                     .active = g_new(int, n_channels)};
    return flows;
}

void flows_free(Flows *flows)
{
    for (int i = 0; i < flows->n_channels; i++)
        if (flows->channels[i].room > 1)
            g_free(flows->channels[i].flows);
    g_aligned_free(flows->channels);
    g_free(flows->leases);
    g_free(flows->solving);
    g_free(flows->open);
    g_free(flows->shares);
    g_free(flows->active);
    g_free(flows);
}

static void unsettle(Flows *flows, Flow *flow)
{
    if (flow->solving)
        return;
    if (flows->n_solving == flows->solving_room) {
        flows->solving_room = 2 * flows->solving_room + 64;
        flows->solving = g_renew(Flow *, flows->solving, flows->solving_room);
        flows->open = g_renew(Flow *, flows->open, flows->solving_room);
    }
    flows->solving[flows->n_solving++] = flow;
    flow->solving = flows->n_solving;
    events_close_instant_with(flows->events, &flows->solve);
}

static void unsettle_limited_by(Flows *flows, int index)
{
    const Channel *channel = &flows->channels[index];
    for (int i = 0; i < channel->count; i++)
        if (channel->flows[i]->bottleneck == index)
            unsettle(flows, channel->flows[i]);
}

static double remaining_now(const Flows *flows, const Flow *flow)
{
    if (G_UNLIKELY(flow->pool))
        return pool_remaining_bytes(flow->pool, flow);
    double remaining_bytes =
        flow->remaining_bytes - flow->bytes_per_s * (flows->events->now_s - flow->since_s);
    return MAX(remaining_bytes, 0);
}

static void set_rate(Flows *flows, Flow *flow, double bytes_per_s)
{
    for (int i = 0; i < flow->path.length; i++)
        flows->channels[flow->path.channels[i]].load += bytes_per_s - flow->bytes_per_s;
    flow->remaining_bytes = remaining_now(flows, flow);
    flow->since_s = flows->events->now_s;
    flow->bytes_per_s = bytes_per_s;
    events_set(flows->events, &flow->timer, flow->since_s + flow->remaining_bytes / bytes_per_s);
}

/* Lists the flow's shared channels, and starts its trial rate at what the others and its own limit allow. */
static void gather(Flows *flows, Flow *flow)
{
    flow->trial_bytes_per_s = flow->max_bytes_per_s;
    flow->bottleneck = -1;
    for (int i = 0; i < flow->path.length; i++) {
        int index = flow->path.channels[i];
        Channel *channel = &flows->channels[index];
        if (channel->count == 1) {
            if (channel->capacity < flow->trial_bytes_per_s) {
                flow->trial_bytes_per_s = channel->capacity;
                flow->bottleneck = index;
            }
            continue;
        }
        if (!channel->share) {
            flows->active[flows->n_shares] = flows->n_shares;
            flows->shares[flows->n_shares] =
                (Share){index, 0, 0, channel->capacity - channel->load, INFINITY, 0};
            channel->share = ++flows->n_shares;
        }
        Share *share = &flows->shares[channel->share - 1];
        share->left += flow->bytes_per_s;
        share->n_solving = ++share->n_open;
    }
}

/* Closes a flow at its trial rate if that, or one of its channels, is down to `level`. */
static bool try_close(Flows *flows, Flow *flow, double level)
{
    Share *shares[PATH_MAX_CHANNELS];
    int n_shares = 0;
    bool closed = flow->trial_bytes_per_s <= level;
    for (int i = 0; i < flow->path.length; i++) {
        int place = flows->channels[flow->path.channels[i]].share;
        if (!place)
            continue;
        Share *share = shares[n_shares++] = &flows->shares[place - 1];
        if (!closed && share->level <= level) {
            closed = true;
            flow->trial_bytes_per_s = share->level;
            flow->bottleneck = share->channel;
        }
    }
    for (int i = 0; closed && i < n_shares; i++) {
        shares[i]->left -= flow->trial_bytes_per_s;
        shares[i]->n_open--;
        shares[i]->fastest = MAX(shares[i]->fastest, flow->trial_bytes_per_s);
    }
    return closed;
}

/* The lowest fair share of any channel that still has open flows. */
static double lowest_share(Flows *flows, int *n_active)
{
    double lowest = INFINITY;
    int kept = 0;
    for (int i = 0; i < *n_active; i++) {
        Share *share = &flows->shares[flows->active[i]];
        if (!share->n_open)
            continue;
        flows->active[kept++] = flows->active[i];
        share->level = MAX(share->left, 0) / share->n_open;
        lowest = MIN(lowest, share->level);
    }
    *n_active = kept;
    return lowest;
}

static void fill(Flows *flows)
{
    int n_open = flows->n_solving;
    for (int i = 0; i < n_open; i++)
        gather(flows, flows->open[i] = flows->solving[i]);
    int n_active = flows->n_shares;
    while (n_open) {
        double level = lowest_share(flows, &n_active) * (1 + TOLERANCE / 16);
        /* Flows under their own limit go first: closing them raises the shares of their channels. */
        double own = 0;
        for (int i = 0; i < n_open; i++)
            if (flows->open[i]->trial_bytes_per_s < level * (1 - TOLERANCE / 8))
                own = MAX(own, flows->open[i]->trial_bytes_per_s);
        int kept = 0;
        for (int i = 0; i < n_open; i++)
            if (!try_close(flows, flows->open[i], own > 0 ? own : level))
                flows->open[kept++] = flows->open[i];
        n_open = kept;
    }
}

/* Adds the fixed flows that the trial rates leave too fast or too slow. */
static void widen(Flows *flows)
{
    for (int i = 0; i < flows->n_shares; i++)
        flows->shares[i].level = INFINITY;
    for (int i = 0; i < flows->n_solving; i++) {
        const Flow *flow = flows->solving[i];
        if (flow->bottleneck >= 0 && flows->channels[flow->bottleneck].share)
            flows->shares[flows->channels[flow->bottleneck].share - 1].level = flow->trial_bytes_per_s;
    }
    for (int i = 0; i < flows->n_shares; i++) {
        const Share *share = &flows->shares[i];
        Channel *channel = &flows->channels[share->channel];
        channel->share = 0;
        bool has_room = share->left > channel->capacity * TOLERANCE;
        for (int j = 0; share->n_solving < channel->count && j < channel->count; j++) {
            Flow *flow = channel->flows[j];
            bool too_fast = flow->bytes_per_s > share->level * (1 + TOLERANCE);
            bool too_slow = flow->bottleneck == share->channel &&
                            (has_room || share->fastest > flow->bytes_per_s * (1 + TOLERANCE));
            if (too_fast || too_slow)
                unsettle(flows, flow);
        }
    }
    flows->n_shares = 0;
}

/* Gives the members of a pool, if there is one, back to the solver. */
static void dissolve(Flows *flows, Pool *pool)
{
    if (G_LIKELY(!pool))
        return;
    while (pool->count)
        unsettle(flows, pool_take_first(pool));
    pool_free(pool);
}

static void drain_pooled(Timer *timer)
{
    Pool *pool = OWNER_OF(timer, Pool, timer);
    Flow *flow = pool_take_first(pool);
    flow->remaining_bytes = 0;
    flows_stop(flow);
    if (!pool_is_sound(pool))
        dissolve(pool->flows, pool);
    flow->drained(flow);
}

static void form_pool(Flows *flows, int index)
{
    Pool *pool = pool_new(flows, index, drain_pooled);
    const Channel *shared = &flows->channels[index];
    for (int i = 0; i < shared->count; i++) {
        Flow *flow = shared->flows[i];
        flow->remaining_bytes = remaining_now(flows, flow);
        events_cancel(flows->events, &flow->timer);
        for (int hop = 0; hop < flow->path.length; hop++)
            flows->channels[flow->path.channels[hop]].load = 0;
        pool_add(pool, flow);
    }
}

static void solve(Timer *timer)
{
    Flows *flows = OWNER_OF(timer, Flows, solve);
    for (int before = 0; before < flows->n_solving;) {
        before = flows->n_solving;
        fill(flows);
        widen(flows);
    }
    events_close_instant_with(flows->events, NULL);
    for (int i = 0; i < flows->n_solving; i++) {
        Flow *flow = flows->solving[i];
        flow->solving = 0;
        if (fabs(flow->trial_bytes_per_s - flow->bytes_per_s) > flow->bytes_per_s * TOLERANCE / 64)
            set_rate(flows, flow, flow->trial_bytes_per_s);
    }
    int crowded = flows->n_solving >= FEWEST_POOLED ? flows->solving[0]->bottleneck : -1;
    flows->n_solving = 0;
    if (crowded >= 0 && pool_can_form(flows, crowded))
        form_pool(flows, crowded);
}

static void seat(Channel *channel, Flow *flow, int hop)
{
    if (channel->room == 0) {
        channel->flows = &channel->alone;
        channel->room = 1;
    } else if (channel->count == channel->room) {
        channel->flows =
            g_renew(Flow *, channel->room > 1 ? channel->flows : NULL, 4 * (size_t)channel->room);
        if (channel->room == 1)
            channel->flows[0] = channel->alone;
        channel->room *= 4;
    }
    flow->seats[hop] = channel->count;
    channel->flows[channel->count++] = flow;
}

static void unseat(Channel *channel, int index, int place)
{
    Flow *moved = channel->flows[--channel->count];
    if (place == channel->count)
        return;
    channel->flows[place] = moved;
    int hop = 0;
    while (moved->path.channels[hop] != index)
        hop++;
    moved->seats[hop] = place;
}

static void drain(Timer *timer)
{
    Flow *flow = OWNER_OF(timer, Flow, timer);
    flow->remaining_bytes = 0;
    flows_stop(flow);
    flow->drained(flow);
}

/* The pool that a new flow joins, or NULL. Others in its way are dissolved. */
static Pool *find_pool(Flows *flows, const Flow *flow)
{
    for (int i = 0; i < flow->path.length; i++) {
        Pool *pool = pool_on(flows, flow->path.channels[i]);
        if (pool && pool_admits(pool, flow))
            return pool;
        dissolve(flows, pool);
    }
    return NULL;
}

void flows_start(Flows *flows, Flow *flow)
{
    Pool *pool = G_UNLIKELY(flows->n_pools) ? find_pool(flows, flow) : NULL;
    flow->flows = flows;
    flow->timer.fire = drain;
    flow->started_bytes = flow->remaining_bytes;
    flow->started_s = flow->since_s = flows->events->now_s;
    flow->bytes_per_s = 0;
    flow->bottleneck = -1;
    double wanted = flow->max_bytes_per_s;
    double spare = INFINITY;
    for (int i = 0; i < flow->path.length; i++) {
        Channel *channel = &flows->channels[flow->path.channels[i]];
        if (channel->capacity < wanted) {
            wanted = channel->capacity;
            flow->bottleneck = flow->path.channels[i];
        }
        spare = MIN(spare, channel->capacity - channel->load);
        if (G_UNLIKELY(channel->tenant || flow->tenancy.tenant))
            tenants_meet(flows, flow->path.channels[i], flow);
        seat(channel, flow, i);
    }
    if (pool) {
        pool_add(pool, flow);
    } else if (wanted <= spare) {
        set_rate(flows, flow, wanted);
    } else {
        unsettle(flows, flow);
        for (int i = 0; i < flow->path.length; i++)
            unsettle_limited_by(flows, flow->path.channels[i]);
    }
}

void flows_stop(Flow *flow)
{
    Flows *flows = flow->flows;
    dissolve(flows, flow->pool);
    flow->flows = NULL;
    flow->remaining_bytes = remaining_now(flows, flow);
    events_cancel(flows->events, &flow->timer);
    if (flow->solving) {
        Flow *moved = flows->solving[flow->solving - 1] = flows->solving[--flows->n_solving];
        moved->solving = flow->solving;
        flow->solving = 0;
    }
    for (int i = 0; i < flow->path.length; i++) {
        int index = flow->path.channels[i];
        Channel *channel = &flows->channels[index];
        unseat(channel, index, flow->seats[i]);
        channel->carried_bytes += flow->started_bytes - flow->remaining_bytes;
        channel->load = channel->count ? channel->load - flow->bytes_per_s : 0;
        if (!pool_on(flows, index))
            unsettle_limited_by(flows, index);
    }
}

void flows_interrupt(Flows *flows, int channel)
{
    /* An owner may start its flow on the same channel again. */
    int count = flows->channels[channel].count;
    g_autofree Flow **stopped = g_memdup2(flows->channels[channel].flows, count * sizeof *stopped);
    for (int i = 0; i < count; i++)
        flows_stop(stopped[i]);
    for (int i = 0; i < count; i++)
        stopped[i]->interrupted(stopped[i]);
}

void flows_set_capacity(Flows *flows, int channel, double bytes_per_s)
{
    dissolve(flows, pool_on(flows, channel));
    Channel *changed = &flows->channels[channel];
    changed->capacity = bytes_per_s;
    for (int i = 0; i < changed->count; i++)
        unsettle(flows, changed->flows[i]);
}

double flows_capacity(const Flows *flows, int channel)
{
    return flows->channels[channel].capacity;
}

Flow *const *flows_on(const Flows *flows, int channel, int *count)
{
    *count = flows->channels[channel].count;
    return flows->channels[channel].flows;
}

double flows_carried_bytes(const Flows *flows, int channel)
{
    const Channel *asked = &flows->channels[channel];
    double carried_bytes =
        asked->carried_bytes + (asked->tenant ? tenants_repeated_bytes(flows, channel) : 0);
    for (int i = 0; i < asked->count; i++)
        carried_bytes += asked->flows[i]->started_bytes - remaining_now(flows, asked->flows[i]);
    return carried_bytes;
}

bool flows_carry_at_once(Flows *flows, int channel, double bytes)
{
    flows->channels[channel].carried_bytes += bytes;
    return flows->channels[channel].count == 0;
}
