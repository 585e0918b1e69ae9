#include "sim/job/outages.h"

#include "sim/job/summary.h"

#include <math.h>

Outages outages_none(void)
{
    return (Outages){.down_since_s = NAN, .fault_s = NAN, .step_to_pass = NAN};
}

/* Here fmin and fmax ignore a NAN. */
void outages_begin(Outages *outages, double time_s, double fault_s, double step)
{
    outages->down_since_s = fmin(outages->down_since_s, fmax(time_s, outages->up_since_s));
    outages->fault_s = fmin(outages->fault_s, fault_s);
    outages->step_to_pass = fmax(outages->step_to_pass, step);
}

void outages_end(Outages *outages, double time_s)
{
    if (isnan(outages->down_since_s))
        return;
    outages->up_since_s = fmax(time_s, outages->down_since_s);
    outages->down_s += outages->up_since_s - outages->down_since_s;
    outages->down_since_s = NAN;
}

double outages_reach_step(Outages *outages, double time_s, double step)
{
    if (isnan(outages->fault_s) || step <= outages->step_to_pass)
        return NAN;
    if (!isnan(outages->down_since_s)) {
        /* Ranks that a stall has not reached yet may still end a step. */
        outages->step_to_pass = step;
        return NAN;
    }
    double recovery_s = time_s - outages->fault_s;
    outages->n_recoveries++;
    outages->recovery_s += recovery_s;
    outages->longest_recovery_s = fmax(outages->longest_recovery_s, recovery_s);
    outages->fault_s = outages->step_to_pass = NAN;
    return recovery_s;
}

void outages_summarise(Outages *outages, double end_s, bool is_finished, json_t *summary)
{
    outages_end(outages, end_s);
    if (is_finished)
        outages_reach_step(outages, end_s, INFINITY);
    bool is_behind = !isnan(outages->fault_s);
    bool has_recovered = outages->n_recoveries && !is_behind;
    summary_set_figure(summary, "availability", end_s > 0 ? 1 - outages->down_s / end_s : is_finished);
    summary_set_figure(summary, "down_s", outages->down_s);
    summary_set_figure(summary, "outages", outages->n_recoveries + is_behind);
    summary_set_figure(summary, "recovery_time_s",
                       has_recovered ? outages->recovery_s / outages->n_recoveries : NAN);
    summary_set_figure(summary, "longest_recovery_s", has_recovered ? outages->longest_recovery_s : NAN);
}
