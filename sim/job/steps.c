#include "sim/job/steps.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

void steps_init(Steps *steps)
{
    *steps = (Steps){.current = NAN,
                     .first = NAN,
                     .stride = NAN,
                     .resumed = NAN,
                     .step_times_s = g_array_new(FALSE, FALSE, sizeof(double))};
}

void steps_clear(Steps *steps)
{
    g_array_unref(steps->step_times_s);
}

void steps_start_attempt(Steps *steps, double time_s)
{
    steps->last.time_s = steps->before_s = time_s;
    steps->last.sent_bytes = 0;
    steps->may_go_back = true;
}

static void go_on_after(Steps *steps, double step)
{
    steps->lost += fmax(0, steps->current - step);
    steps->current = steps->resumed = step;
    steps->may_go_back = false;
}

void steps_resume_at(Steps *steps, const StepEnd *end)
{
    if (isnan(steps->current))
        steps->inherited = end->step;
    go_on_after(steps, end->step);
    steps->last = *end;
}

/* The step before the first that is reported after a start. */
static double guess_resumed(const Steps *steps, int step)
{
    if (isnan(steps->current))
        return step == 0 ? -1 : 0;
    double stride = isnan(steps->stride) ? fmax(1, steps->first) : steps->stride;
    return fmax(step - stride, step == 0 || steps->first == 0 ? -1 : 0);
}

/* A lower number is a counter that starts again with each epoch, or else a slower rank's report or a remark
 * on an earlier step. */
static bool starts_again(Steps *steps, const StepEnd *end)
{
    if (end->rank != steps->last.rank)
        return false;
    if (isnan(steps->stride)) {
        /* The only number so far was no step's end, as in "training up to step 400". */
        steps->first = end->step;
        steps->inherited = 0;
        return true;
    }
    if (end->step >= steps->first + steps->stride)
        return false;
    steps->earlier += steps->current + (steps->first == 0);
    return true;
}

/* At the second report. If the first came far too soon for its number, the job began from a checkpoint. */
static void guess_inherited(Steps *steps, const StepEnd *second)
{
    double stride = second->step - steps->current;
    double step_time_s = (second->time_s - steps->last.time_s) / stride;
    bool came_too_soon = steps->last.time_s - steps->before_s < steps->current * step_time_s / 2;
    if (steps->inherited == 0 && steps->resumed == 0 && steps->lost == 0 && came_too_soon)
        steps->inherited = fmax(0, steps->current - stride);
}

bool steps_end(Steps *steps, const StepEnd *end, StepRate *rate)
{
    bool is_known = !isnan(steps->first);
    if (is_known && end->is_inferred && !steps->last.is_inferred)
        return false;
    if (is_known && !end->is_inferred && steps->last.is_inferred) {
        /* The program's own numbers replace the inferred ones. */
        steps->first = steps->stride = NAN;
        steps->current = end->step - 1;
    }
    bool is_first = steps->may_go_back;
    if (is_first)
        go_on_after(steps, guess_resumed(steps, end->step));
    if (end->step == steps->current || (end->step < steps->current && !starts_again(steps, end)))
        return false;
    if (end->step > steps->current && !is_first) {
        if (isnan(steps->stride))
            guess_inherited(steps, end);
        steps->stride = end->step - steps->current;
    }
    double count = end->step > steps->current ? end->step - steps->current : fmax(1, steps->stride);
    double elapsed_s = end->time_s - steps->last.time_s;
    *rate = (StepRate){elapsed_s / count,
                       elapsed_s > 0 ? (end->sent_bytes - steps->last.sent_bytes) / elapsed_s : NAN};
    if (!is_first)
        g_array_append_val(steps->step_times_s, rate->step_time_s);
    if (isnan(steps->first))
        steps->first = end->step;
    steps->before_s = steps->last.time_s;
    steps->current = end->step;
    steps->last = *end;
    return true;
}

double steps_count(const Steps *steps)
{
    return isnan(steps->current) ? 0
                                 : fmax(0, steps_position(steps) - steps->inherited) + (steps->first == 0);
}

double steps_usual_time_s(Steps *steps)
{
    GArray *times_s = steps->step_times_s;
    return times_s->len ? gsl_stats_median(&g_array_index(times_s, double, 0), 1, times_s->len) : NAN;
}
