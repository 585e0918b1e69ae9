/* A radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990) on the bits of the time, six to a digit. A timer
 * lies in the bucket of the highest digit in which it differs from the last one fired, and moves down two or
 * three times before it fires. Buckets keep their order, so ties need no counter. */
#include "sim/base/events.h"

#include "sim/base/prefetch.h"

#include <glib.h>
#include <math.h>

enum { DIGIT_BITS = 6, N_DIGITS = 1 << DIGIT_BITS, N_LEVELS = 11, DUE = N_LEVELS * N_DIGITS, FEW = 16 };

typedef struct {
    uint64_t key;
    Timer *timer; /* NULL once cancelled */
} Entry;

typedef struct {
    Entry *entries;
    uint32_t length, capacity;
} Bucket;

typedef struct TimerQueue {
    uint64_t last_key;
    uint32_t n_due_fired;
    uint32_t used_levels;
    uint64_t used_digits[N_LEVELS];
    Bucket buckets[DUE + 1]; /* the last holds the timers of `last_key` itself */
} TimerQueue;

/* The bits of times that are not negative sort as the times do. */
typedef union {
    double time_s;
    uint64_t key;
} Instant;

Events *events_new(void)
{
    Events *events = g_new0(Events, 1);
    events->queue = g_new0(TimerQueue, 1);
    return events;
}

void events_free(Events *events)
{
    for (int i = 0; i <= DUE; i++)
        g_free(events->queue->buckets[i].entries);
    g_free(events->queue);
    g_free(events);
}

static G_GNUC_NO_INLINE void make_room(TimerQueue *queue, Bucket *bucket)
{
    uint32_t kept = 0;
    for (uint32_t i = bucket == &queue->buckets[DUE] ? queue->n_due_fired : 0; i < bucket->length; i++) {
        if (bucket->entries[i].timer) {
            bucket->entries[kept] = bucket->entries[i];
            bucket->entries[kept].timer->slot = kept + 1;
            kept++;
        }
    }
    if (bucket == &queue->buckets[DUE])
        queue->n_due_fired = 0;
    bucket->length = kept;
    if (2 * kept >= bucket->capacity) {
        bucket->capacity = 2 * bucket->capacity + 4;
        bucket->entries = g_renew(Entry, bucket->entries, bucket->capacity);
    }
}

static inline void insert(TimerQueue *queue, Entry entry)
{
    unsigned index = DUE;
    if (entry.key != queue->last_key) {
        unsigned level = (63U - __builtin_clzll(entry.key ^ queue->last_key)) / DIGIT_BITS;
        unsigned digit = (entry.key >> (level * DIGIT_BITS)) % N_DIGITS;
        queue->used_levels |= 1U << level;
        queue->used_digits[level] |= UINT64_C(1) << digit;
        index = level * N_DIGITS + digit;
    }
    Bucket *bucket = &queue->buckets[index];
    if (G_UNLIKELY(bucket->length == bucket->capacity))
        make_room(queue, bucket);
    bucket->entries[bucket->length++] = entry;
    entry.timer->slot = bucket->length;
    entry.timer->bucket = (uint16_t)index;
}

void events_cancel(Events *events, Timer *timer)
{
    if (!timer_is_set(timer))
        return;
    events->queue->buckets[timer->bucket].entries[timer->slot - 1].timer = NULL;
    timer->slot = 0;
    events->n_foreground -= !timer->background;
}

void events_set(Events *events, Timer *timer, double time_s)
{
    events_cancel(events, timer);
    events->n_foreground += !timer->background;
    if (G_UNLIKELY(timer->upsets))
        events->upset_s = MIN(events->upset_s, time_s);
    insert(events->queue, (Entry){(Instant){time_s > events->now_s ? time_s : events->now_s}.key, timer});
}

static inline bool has_due(TimerQueue *queue)
{
    Bucket *due = &queue->buckets[DUE];
    while (queue->n_due_fired < due->length && !due->entries[queue->n_due_fired].timer)
        queue->n_due_fired++;
    return queue->n_due_fired < due->length;
}

static inline void release_first_bucket(TimerQueue *queue, Bucket *bucket)
{
    int level = __builtin_ctz(queue->used_levels);
    bucket->length = 0;
    queue->used_digits[level] &= queue->used_digits[level] - 1;
    queue->used_levels &= ~((uint32_t)!queue->used_digits[level] << level);
}

/* The bucket with the earliest timer that is not due, and that timer's key; NULL if there is none. */
static inline Bucket *first_bucket(TimerQueue *queue, uint64_t *key)
{
    while (queue->used_levels) {
        int level = __builtin_ctz(queue->used_levels);
        Bucket *bucket = &queue->buckets[level * N_DIGITS + __builtin_ctzll(queue->used_digits[level])];
        uint64_t least = UINT64_MAX;
        for (uint32_t i = 0; i < bucket->length; i++) {
            uint64_t live_key = bucket->entries[i].key | -(uint64_t)!bucket->entries[i].timer;
            least = MIN(least, live_key);
        }
        *key = least;
        if (least != UINT64_MAX)
            return bucket;
        release_first_bucket(queue, bucket);
    }
    return NULL;
}

double events_next_s(const Events *events)
{
    Instant next;
    if (events->closing || has_due(events->queue))
        return events->now_s;
    return first_bucket(events->queue, &next.key) ? next.time_s : INFINITY;
}

double events_next_upset_s(Events *events)
{
    if (events->upset_s > events->now_s)
        return events->upset_s;
    const TimerQueue *queue = events->queue;
    Instant next = {INFINITY};
    for (const Bucket *bucket = queue->buckets; bucket <= &queue->buckets[DUE]; bucket++)
        for (uint32_t i = bucket == &queue->buckets[DUE] ? queue->n_due_fired : 0; i < bucket->length; i++)
            if (bucket->entries[i].timer && bucket->entries[i].timer->upsets)
                next.key = MIN(next.key, bucket->entries[i].key);
    return events->upset_s = next.time_s;
}

/* Takes the first timer of `key` out of its bucket, and spreads the others over lower ones. */
static inline Timer *advance(TimerQueue *queue, Bucket *bucket, uint64_t key)
{
    uint32_t length = bucket->length;
    release_first_bucket(queue, bucket);
    queue->last_key = key;
    queue->buckets[DUE].length = queue->n_due_fired = 0;
    if (length == 1)
        return bucket->entries[0].timer;
    for (const Entry *entry = bucket->entries; entry < bucket->entries + length; entry++) {
        if (!entry->timer)
            continue;
        insert(queue, *entry);
        /* These fire next, and their owners mostly lie around them. */
        if (length <= FEW)
            prefetch(entry->timer, -256, 256);
    }
    return queue->buckets[DUE].entries[queue->n_due_fired++].timer;
}

bool events_step(Events *events)
{
    TimerQueue *queue = events->queue;
    Timer *timer;
    if (has_due(queue)) {
        timer = queue->buckets[DUE].entries[queue->n_due_fired++].timer;
    } else {
        Instant next;
        Bucket *bucket = first_bucket(queue, &next.key);
        if (events->closing && (!bucket || next.time_s > events->now_s)) {
            timer = g_steal_pointer(&events->closing);
            timer->fire(timer);
            return true;
        }
        if (!bucket)
            return false;
        timer = advance(queue, bucket, next.key);
        events->now_s = next.time_s;
    }
    timer->slot = 0;
    events->n_foreground -= !timer->background;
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
