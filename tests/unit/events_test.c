#include "sim/base/events.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

enum { N_ALARMS = 500 };

typedef struct {
    Timer timer;
    Events *events;
    double due_s, fired_s;
} Alarm;

static void ring(Timer *timer)
{
    Alarm *alarm = OWNER_OF(timer, Alarm, timer);
    alarm->fired_s = alarm->events->now_s;
}

Test(events, timers_fire_in_order_after_random_moves_and_cancels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Events *events = events_new();
    Alarm alarms[N_ALARMS];
    for (int i = 0; i < N_ALARMS; i++)
        alarms[i] = (Alarm){{.fire = ring}, events, -1, -1};
    for (int i = 0; i < 10 * N_ALARMS; i++) {
        Alarm *alarm = &alarms[g_rand_int_range(random, 0, N_ALARMS)];
        alarm->due_s = i % 4 ? g_rand_int_range(random, 0, 100) : -1;
        if (alarm->due_s < 0)
            events_cancel(events, &alarm->timer);
        else
            events_set(events, &alarm->timer, alarm->due_s);
    }
    double last_s = 0;
    while (events_step(events)) {
        cr_assert_geq(events->now_s, last_s);
        last_s = events->now_s;
    }
    for (int i = 0; i < N_ALARMS; i++)
        cr_assert_eq(alarms[i].fired_s, alarms[i].due_s);
    cr_assert_eq(events->n_foreground, 0);
    events_free(events);
}
