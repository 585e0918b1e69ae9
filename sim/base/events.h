/* The simulated clock and its queue of timers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The struct that embeds `pointer` as `member`. */
#define OWNER_OF(pointer, Type, member) ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

/* Embedded in its owner. Zeroed, it is idle. */
typedef struct Timer {
    void (*fire)(struct Timer *timer);
    uint32_t slot; /* 1 + its place in its bucket; 0 when idle */
    uint16_t bucket;
    bool background; /* a job that waits for background timers alone is hung */
    bool upsets;     /* it may start or end a fault, or change the fabric */
} Timer;

typedef struct {
    double now_s;
    size_t n_foreground;
    double upset_s; /* no timer that upsets comes earlier */
    Timer *closing; /* see events_close_instant_with */
    struct TimerQueue *queue;
} Events;

Events *events_new(void);
void events_free(Events *events);

/* Sets or moves a timer. Timers of one instant fire in the order in which they were set. */
void events_set(Events *events, Timer *timer, double time_s);
void events_cancel(Events *events, Timer *timer);

/* Fires `timer` once, after everything else at the present instant. The flow solver is its one user. */
static inline void events_close_instant_with(Events *events, Timer *timer)
{
    events->closing = timer;
}

static inline bool timer_is_set(const Timer *timer)
{
    return timer->slot != 0;
}

/* INFINITY when nothing is queued. */
double events_next_s(const Events *events);

/* No timer that upsets, of those now set, fires before this time. */
double events_next_upset_s(Events *events);

/* Fires one timer; false when there is none. */
bool events_step(Events *events);

/* Fires every timer up to and including `time_s`, and leaves the clock there. */
void events_run_until(Events *events, double time_s);
