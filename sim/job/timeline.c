#include "sim/job/timeline.h"

#include "sim/job/summary.h"

#include <math.h>
#include <string.h>

void timeline_init(Timeline *timeline, CsvWriter *throughput, CsvWriter *recovery, const FaultLog *faults)
{
    *timeline = (Timeline){throughput, recovery, faults, .outages = outages_none()};
    steps_init(&timeline->steps);
}

void timeline_clear(Timeline *timeline)
{
    steps_clear(&timeline->steps);
}

static void write_event(Timeline *timeline, double time_s, const char *event, const char *target,
                        const char *detail)
{
    CsvWriter *csv = timeline->recovery;
    csv_writer_number(csv, time_s);
    csv_writer_number(csv, timeline->attempt);
    csv_writer_text(csv, event);
    csv_writer_text(csv, target);
    csv_writer_text(csv, detail);
    csv_writer_end_row(csv);
}

void timeline_start(Timeline *timeline, double time_s)
{
    timeline->start_s = time_s;
    steps_start_attempt(&timeline->steps, time_s);
}

/* Inferred steps are numbered anew in each attempt, so they do not tell how far the job has come. */
static double step_reached(const Timeline *timeline)
{
    return timeline->steps.last.is_inferred ? NAN : timeline->steps.current;
}

static void begin_outage(Timeline *timeline, double time_s)
{
    /* A fault that whole steps have outlived did not begin this outage, even if it caused it. */
    double fault_s = fault_log_last_start_s(timeline->faults, time_s);
    bool is_recent = fault_s >= timeline->steps.before_s && fault_s >= timeline->outages.up_since_s;
    outages_begin(&timeline->outages, time_s, is_recent ? fault_s : time_s, step_reached(timeline));
}

void timeline_event(Timeline *timeline, const Record *event)
{
    write_event(timeline, event->time_s, event->name, event->target, event->text);
    bool is_shrink = strcmp(event->name, "shrink") == 0;
    timeline->n_retries += strcmp(event->name, "retry") == 0;
    timeline->n_reroutes += strcmp(event->name, "reroute") == 0;
    timeline->n_shrinks += is_shrink;
    timeline->steps.may_go_back |= is_shrink;
    if (strcmp(event->name, "stall") == 0) {
        begin_outage(timeline, event->time_s);
    } else if ((is_shrink || strcmp(event->name, "resume") == 0) && !timeline->is_restarting) {
        outages_end(&timeline->outages, event->time_s);
        if (isnan(step_reached(timeline)))
            outages_reach_step(&timeline->outages, event->time_s, INFINITY);
    }
}

/* The job has been at work again since `working_s`, as a line at `time_s` shows. */
static void resume(Timeline *timeline, double time_s, double working_s)
{
    if (!timeline->is_restarting)
        return;
    timeline->is_restarting = false;
    outages_end(&timeline->outages, working_s);
    const Steps *steps = &timeline->steps;
    double behind = timeline->outages.step_to_pass - steps->resumed;
    g_autofree char *detail =
        steps->may_go_back || steps->last.is_inferred ? g_strdup("the attempt reported no step")
        : behind > 0 ? g_strdup_printf("after step %.0f; %.0f to repeat", fmax(0, steps->resumed), behind)
                     : g_strdup_printf("after step %.0f", fmax(0, steps->resumed));
    write_event(timeline, time_s, "resume", "job", detail);
}

void timeline_resume_at(Timeline *timeline, const StepEnd *end)
{
    steps_resume_at(&timeline->steps, end);
    resume(timeline, end->time_s, end->time_s);
}

void timeline_step(Timeline *timeline, const StepEnd *end, double samples)
{
    StepRate rate;
    if (!steps_end(&timeline->steps, end, &rate))
        return;
    CsvWriter *csv = timeline->throughput;
    csv_writer_number(csv, end->time_s);
    csv_writer_number(csv, timeline->attempt);
    csv_writer_number(csv, end->step);
    csv_writer_number(csv, rate.step_time_s);
    csv_writer_number(csv, rate.step_time_s > 0 ? samples / rate.step_time_s : NAN);
    csv_writer_number(csv, rate.comm_bytes_per_s);
    csv_writer_end_row(csv);

    if (end->is_inferred)
        return;
    if (timeline->is_restarting) {
        /* What the first steps took beyond the usual went into reloading. */
        double work_s = (end->step - timeline->steps.resumed) * steps_usual_time_s(&timeline->steps);
        resume(timeline, end->time_s, fmax(timeline->start_s, end->time_s - work_s));
    }
    double recovery_s = outages_reach_step(&timeline->outages, end->time_s, end->step);
    if (!isnan(recovery_s)) {
        g_autofree char *detail =
            g_strdup_printf("step %d ended %.6g s after the fault", end->step, recovery_s);
        write_event(timeline, end->time_s, "caught-up", "job", detail);
    }
}

void timeline_end_attempt(Timeline *timeline, const Record *end)
{
    if (end->index == ENDING_FINISHED) {
        resume(timeline, end->time_s, timeline->start_s);
        return;
    }
    double failed_s = end->time_s - end->values[0];
    /* Without steps, nothing tells reloading from work. */
    if (timeline->is_restarting && isnan(step_reached(timeline)) && failed_s > timeline->start_s)
        outages_end(&timeline->outages, timeline->start_s);
    begin_outage(timeline, failed_s);
    timeline->is_restarting = true;
}

void timeline_summarise(Timeline *timeline, double end_s, json_t *summary)
{
    summary_set_figure(summary, "attempts", timeline->attempt);
    summary_set_figure(summary, "steps", steps_count(&timeline->steps));
    summary_set_figure(summary, "last_step", timeline->steps.current);
    summary_set_figure(summary, "lost_steps",
                       timeline->attempt > 1 && isnan(step_reached(timeline)) ? NAN : timeline->steps.lost);
    summary_set_figure(summary, "step_time_s", steps_usual_time_s(&timeline->steps));
    summary_set_figure(summary, "retries", timeline->n_retries);
    summary_set_figure(summary, "reroutes", timeline->n_reroutes);
    summary_set_figure(summary, "shrinks", timeline->n_shrinks);
    outages_summarise(&timeline->outages, end_s, summary_is_finished(summary), summary);
}
