#include "sim/job/outages.h"

#include "sim/job/summary.h"

#include <math.h>

typedef struct {
    double step;
    double useful_s; /* the time that a job takes to come this far without an outage */
} Milestone;

void outages_init(Outages *outages)
{
    *outages = (Outages){PHASE_WORK, .open = {NAN}, .step_to_pass = NAN,
                         .milestones = g_array_new(false, false, sizeof(Milestone))};
}

void outages_clear(Outages *outages)
{
    g_array_unref(outages->milestones);
}

/* Here fmin and fmax ignore a NAN. */
void outages_open(Outages *outages, double fault_s, double step)
{
    outages->open.fault_s = fmin(outages->open.fault_s, fault_s);
    outages->step_to_pass = fmax(outages->step_to_pass, step);
}

static void spend(Outages *outages, Phase phase, double duration_s)
{
    outages->open.spent_s[phase] += duration_s;
    outages->spent_s[phase] += duration_s;
}

void outages_enter(Outages *outages, Phase phase, double time_s)
{
    if (outages->phase == PHASE_STALL && phase == PHASE_DETECTION) {
        outages->phase = phase;
        outages->since_s = CLAMP(time_s, outages->up_since_s, outages->since_s);
    }
    if (phase == outages->phase)
        return;
    time_s = fmax(time_s, outages->since_s);
    if (outages->phase != PHASE_WORK)
        spend(outages, outages->phase, time_s - outages->since_s);
    if (phase == PHASE_WORK)
        outages->up_since_s = time_s;
    outages->phase = phase;
    outages->since_s = time_s;
}

void outages_work_through_stall(Outages *outages, double time_s)
{
    outages->since_s = outages->up_since_s = time_s;
}

static double down_s(const Outages *outages)
{
    double sum_s = 0;
    for (Phase phase = 0; phase < PHASE_REPEAT; phase++)
        sum_s += outages->spent_s[phase];
    return sum_s;
}

static double useful_s(const Outages *outages, double time_s)
{
    return (outages->phase == PHASE_WORK ? time_s : outages->since_s) - down_s(outages) -
           outages->spent_s[PHASE_REPEAT];
}

static Milestone *last_milestone(const Outages *outages)
{
    GArray *milestones = outages->milestones;
    return milestones->len ? &g_array_index(milestones, Milestone, milestones->len - 1) : NULL;
}

void outages_mark(Outages *outages, double step, double time_s)
{
    Milestone milestone = {step, useful_s(outages, time_s)};
    g_array_append_val(outages->milestones, milestone);
}

void outages_add_checkpoint(Outages *outages, double duration_s)
{
    if (last_milestone(outages))
        last_milestone(outages)->useful_s += duration_s;
}

/* Between the steps that were reported, and before the first, the pace is taken to be even. */
static double useful_at_step_s(const Outages *outages, double step)
{
    const Milestone *all = &g_array_index(outages->milestones, Milestone, 0);
    guint next = outages->milestones->len - 1;
    if (all[next].step <= step)
        return all[next].useful_s;
    while (next > 0 && all[next - 1].step > step)
        next--;
    if (outages->milestones->len == 1)
        return 0;
    const Milestone *before = &all[MAX(next, 1) - 1], *after = before + 1;
    double share = after->step > before->step ? (step - before->step) / (after->step - before->step) : 0;
    return fmax(0, before->useful_s + share * (after->useful_s - before->useful_s));
}

void outages_go_back(Outages *outages, double step)
{
    double kept_s = last_milestone(outages) ? useful_at_step_s(outages, step) : 0;
    spend(outages, PHASE_REPEAT, fmax(0, useful_s(outages, outages->since_s) - kept_s));
    while (last_milestone(outages) && last_milestone(outages)->step >= step)
        g_array_set_size(outages->milestones, outages->milestones->len - 1);
    outages_mark(outages, step, outages->since_s);
}

bool outages_reach_step(Outages *outages, double time_s, double step, Outage *closed)
{
    if (isnan(outages->open.fault_s) || step <= outages->step_to_pass)
        return false;
    if (outages->phase != PHASE_WORK) {
        /* Ranks that a stall has not reached yet may still end a step. */
        outages->step_to_pass = step;
        return false;
    }
    *closed = outages->open;
    outages->n_recoveries++;
    outages->recovery_s += time_s - closed->fault_s;
    outages->longest_recovery_s = fmax(outages->longest_recovery_s, time_s - closed->fault_s);
    outages->open = (Outage){NAN};
    outages->step_to_pass = NAN;
    return true;
}

void outages_summarise(const Outages *outages, double end_s, json_t *summary)
{
    g_auto(GStrv) names = g_strsplit(OUTAGE_COLUMNS, ",", 0);
    for (Phase phase = 0; phase < PHASE_WORK; phase++)
        summary_set_figure(summary, names[phase], outages->spent_s[phase]);
    bool is_behind = !isnan(outages->open.fault_s);
    bool has_recovered = outages->n_recoveries && !is_behind;
    summary_set_figure(summary, "availability",
                       end_s > 0 ? 1 - down_s(outages) / end_s : summary_is_finished(summary));
    summary_set_figure(summary, "down_s", down_s(outages));
    summary_set_figure(summary, "outages", outages->n_recoveries + is_behind);
    summary_set_figure(summary, "recovery_time_s",
                       has_recovered ? outages->recovery_s / outages->n_recoveries : NAN);
    summary_set_figure(summary, "longest_recovery_s", has_recovered ? outages->longest_recovery_s : NAN);
}
