#include "sim/fabric/pool.h"

#include <math.h>

static double rate_of(const Pool *pool)
{
    return pool->count ? pool->flows->channels[pool->channel].capacity / pool->count : 0;
}

static double served_now(const Pool *pool)
{
    return pool->served_bytes + rate_of(pool) * (pool->flows->events->now_s - pool->since_s);
}

bool pool_can_form(Flows *flows, int index)
{
    const Channel *shared = &flows->channels[index];
    if (shared->count < FEWEST_POOLED)
        return false;
    for (int i = 0; i < shared->count; i++)
        if (shared->flows[i]->bottleneck != index || shared->flows[i]->timer.background)
            return false;
    /* Between solves, `share` is free to count the members on each channel. */
    for (int i = 0; i < shared->count; i++)
        for (int hop = 0; hop < shared->flows[i]->path.length; hop++)
            flows->channels[shared->flows[i]->path.channels[hop]].share++;
    bool is_apart = true;
    for (int i = 0; i < shared->count; i++) {
        for (int hop = 0; hop < shared->flows[i]->path.length; hop++) {
            Channel *channel = &flows->channels[shared->flows[i]->path.channels[hop]];
            is_apart &= !channel->share ||
                        (channel->share == channel->count && channel->capacity >= shared->capacity);
            channel->share = 0;
        }
    }
    return is_apart;
}

Pool *pool_new(Flows *flows, int channel, void (*first_drained)(Timer *timer))
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){flows, channel, .least_limit_bytes_per_s = INFINITY, .members = g_sequence_new(NULL),
                   .timer = {first_drained}};
    flows->n_pools++;
    return pool;
}

void pool_free(Pool *pool)
{
    pool->flows->n_pools--;
    events_cancel(pool->flows->events, &pool->timer);
    g_sequence_free(pool->members);
    g_free(pool);
}

bool pool_admits(const Pool *pool, const Flow *flow)
{
    const Flows *flows = pool->flows;
    bool crosses = false;
    for (int hop = 0; hop < flow->path.length; hop++) {
        int index = flow->path.channels[hop];
        if (flows->channels[index].capacity < flows->channels[pool->channel].capacity ||
            (flows->channels[index].count && pool_on(flows, index) != pool))
            return false;
        crosses |= index == pool->channel;
    }
    return crosses && !flow->timer.background && flow->max_bytes_per_s >= rate_of(pool);
}

static int compare_ends(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    double first = ((const Flow *)a)->remaining_bytes, second = ((const Flow *)b)->remaining_bytes;
    return (first > second) - (first < second);
}

static void count_members(Pool *pool, int change)
{
    Events *events = pool->flows->events;
    pool->served_bytes = served_now(pool);
    pool->since_s = events->now_s;
    pool->count += change;
    if (!pool->count)
        return;
    const Flow *first = g_sequence_get(g_sequence_get_begin_iter(pool->members));
    events_set(events, &pool->timer, events->now_s + pool_remaining_bytes(pool, first) / rate_of(pool));
}

void pool_add(Pool *pool, Flow *flow)
{
    flow->pool = pool;
    flow->bottleneck = pool->channel;
    flow->bytes_per_s = 0;
    flow->remaining_bytes += served_now(pool);
    pool->least_limit_bytes_per_s = MIN(pool->least_limit_bytes_per_s, flow->max_bytes_per_s);
    g_sequence_insert_sorted(pool->members, flow, compare_ends, NULL);
    count_members(pool, 1);
}

Flow *pool_take_first(Pool *pool)
{
    GSequenceIter *first = g_sequence_get_begin_iter(pool->members);
    Flow *flow = g_sequence_get(first);
    g_sequence_remove(first);
    flow->remaining_bytes = pool_remaining_bytes(pool, flow);
    flow->since_s = pool->flows->events->now_s;
    flow->pool = NULL;
    count_members(pool, -1);
    return flow;
}

double pool_remaining_bytes(const Pool *pool, const Flow *flow)
{
    return fmax(flow->remaining_bytes - served_now(pool), 0);
}

bool pool_is_sound(const Pool *pool)
{
    return 2 * pool->count >= FEWEST_POOLED && rate_of(pool) <= pool->least_limit_bytes_per_s;
}
