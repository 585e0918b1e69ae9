#include "sim/base/events.h"

#include <glib.h>
#include <math.h>

/* A binary heap that starts at index 1, so that slot 0 can mean idle. */

Events *events_new(void)
{
    return g_new0(Events, 1);
}

void events_free(Events *events)
{
    g_free(events->heap);
    g_free(events);
}

static inline bool precedes(const QueuedTimer *a, const QueuedTimer *b)
{
    return (a->time_s < b->time_s) | ((a->time_s == b->time_s) & (a->order < b->order));
}

static inline void put(Events *events, uint32_t slot, QueuedTimer entry)
{
    events->heap[slot] = entry;
    entry.timer->slot = slot;
}

static inline void rise(Events *events, uint32_t slot, QueuedTimer entry)
{
    for (; slot > 1 && precedes(&entry, &events->heap[slot / 2]); slot /= 2)
        put(events, slot, events->heap[slot / 2]);
    put(events, slot, entry);
}

/* Sinking the hole to a leaf first costs one comparison a level, and entries mostly belong near the leaves.
 */
static inline void refill(Events *events, uint32_t slot, QueuedTimer entry)
{
    const QueuedTimer *heap = events->heap;
    for (uint32_t child = 2 * slot; child <= events->length; child = 2 * slot) {
        child += child < events->length && precedes(&heap[child + 1], &heap[child]);
        put(events, slot, heap[child]);
        slot = child;
    }
    rise(events, slot, entry);
}

void events_set(Events *events, Timer *timer, double time_s)
{
    QueuedTimer entry = {MAX(time_s, events->now_s), events->n_set++, timer};
    if (timer_is_set(timer)) {
        refill(events, timer->slot, entry);
        return;
    }
    if (events->length + 2 > events->capacity) {
        events->capacity = 2 * events->capacity + 64;
        events->heap = g_renew(QueuedTimer, events->heap, events->capacity);
    }
    events->n_foreground += !timer->background;
    rise(events, ++events->length, entry);
}

void events_cancel(Events *events, Timer *timer)
{
    if (!timer_is_set(timer))
        return;
    uint32_t slot = timer->slot;
    QueuedTimer last = events->heap[events->length--];
    timer->slot = 0;
    events->n_foreground -= !timer->background;
    if (last.timer != timer)
        refill(events, slot, last);
}

double events_next_s(const Events *events)
{
    if (events->closing)
        return events->now_s;
    return events->length ? events->heap[1].time_s : INFINITY;
}

bool events_step(Events *events)
{
    Timer *timer = events->closing;
    if (timer && (!events->length || events->heap[1].time_s > events->now_s)) {
        events->closing = NULL;
    } else if (events->length) {
        timer = events->heap[1].timer;
        events->now_s = events->heap[1].time_s;
        events_cancel(events, timer);
    } else {
        return false;
    }
    timer->fire(timer);
    return true;
}

void events_run_until(Events *events, double time_s)
{
    while (events_next_s(events) <= time_s && events_step(events)) {
    }
    if (isfinite(time_s))
        events->now_s = MAX(events->now_s, time_s);
}
