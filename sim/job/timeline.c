#include "sim/job/timeline.h"

#include "sim/base/units.h"
#include "sim/job/summary.h"

#include <math.h>

void timeline_init(Timeline *timeline, CsvWriter *throughput, CsvWriter *recovery, const FaultLog *faults)
{
    *timeline = (Timeline){throughput, recovery, faults, .noticed_s = NAN};
    outages_init(&timeline->outages);
    steps_init(&timeline->steps);
}

void timeline_clear(Timeline *timeline)
{
    outages_clear(&timeline->outages);
    steps_clear(&timeline->steps);
}

/* `outage` may be NULL. */
static void write_row(Timeline *timeline, const Record *event, const Outage *outage)
{
    CsvWriter *csv = timeline->recovery;
    csv_writer_number(csv, event->time_s);
    csv_writer_number(csv, timeline->attempt);
    csv_writer_text(csv, event->name);
    csv_writer_text(csv, event->target);
    csv_writer_text(csv, event->text);
    for (Phase phase = 0; phase < PHASE_WORK; phase++)
        csv_writer_number(csv, outage ? outage->spent_s[phase] : NAN);
    csv_writer_end_row(csv);
}

static void write_outage(Timeline *timeline, double time_s, const char *event, const char *lead,
                         const Outage *outage)
{
    static const char *const labels[] = {"stall", "detection", "restart", "reload", "repeated work"};
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, "%s %s s after the fault", lead,
                    number_format_digits(time_s - outage->fault_s, 6).text);
    const char *separator = ": ";
    for (Phase phase = 0; phase < PHASE_WORK; phase++) {
        if (outage->spent_s[phase] < 1e-9)
            continue;
        g_autofree char *duration = quantity_describe(QUANTITY_TIME, outage->spent_s[phase]);
        g_string_append_printf(detail, "%s%s %s", separator, labels[phase], duration);
        separator = ", ";
    }
    write_row(timeline, &(Record){.time_s = time_s, .name = event, .target = "job", .text = detail->str},
              outage);
}

/* `step` is INFINITY where the job needs pass none. */
static void catch_up(Timeline *timeline, double time_s, double step)
{
    Outage outage;
    if (!outages_reach_step(&timeline->outages, time_s, step, &outage))
        return;
    g_autofree char *lead =
        isfinite(step) ? g_strdup_printf("step %.0f ended", step) : g_strdup("the job had recovered");
    write_outage(timeline, time_s, "caught-up", lead, &outage);
}

void timeline_start(Timeline *timeline, double time_s)
{
    if (timeline->outages.phase == PHASE_RESTART)
        outages_enter(&timeline->outages, PHASE_RELOAD, time_s);
    steps_start_attempt(&timeline->steps, time_s);
    timeline->is_transfer_stalled = timeline->is_rank_stalled = false;
}

/* Inferred steps are numbered anew in each attempt, so they do not tell how far the job has come. */
static double step_reached(const Timeline *timeline)
{
    return timeline->steps.last.is_inferred ? NAN : steps_position(&timeline->steps);
}

static void interrupt(Timeline *timeline, Phase phase, double time_s)
{
    Outages *outages = &timeline->outages;
    /* Without steps, nothing tells reloading from work. */
    if (outages->phase == PHASE_RELOAD && isnan(step_reached(timeline)))
        outages_enter(outages, PHASE_WORK, outages->since_s);
    /* A fault that whole steps have outlived did not begin this outage, even if it caused it. */
    double fault_s = fault_log_last_start_s(timeline->faults, time_s);
    bool is_recent = fault_s >= timeline->steps.before_s && fault_s >= outages->up_since_s;
    outages_open(outages, is_recent ? fault_s : time_s, step_reached(timeline));
    outages_enter(outages, phase, time_s);
}

static void go_on(Timeline *timeline, double time_s)
{
    outages_enter(&timeline->outages, PHASE_WORK, time_s);
    if (isnan(step_reached(timeline)))
        catch_up(timeline, time_s, INFINITY);
}

/* The survivors may go on as they are. If they shrink first, that will turn out to have been a restart. */
static void notice_failure(Timeline *timeline, const Record *failure)
{
    bool was_reloading = timeline->outages.phase == PHASE_RELOAD;
    interrupt(timeline, PHASE_DETECTION, failure->time_s - failure->values[0]);
    outages_enter(&timeline->outages, was_reloading ? PHASE_RELOAD : PHASE_WORK, failure->time_s);
    timeline->noticed_s = failure->time_s;
    timeline->is_transfer_stalled = false;
}

static void shrink(Timeline *timeline, double time_s)
{
    timeline->n_shrinks++;
    timeline->steps.may_go_back = true;
    interrupt(timeline, PHASE_RESTART, fmin(fmax(timeline->noticed_s, timeline->steps.last.time_s), time_s));
    if (isnan(step_reached(timeline)))
        go_on(timeline, time_s);
    else
        outages_enter(&timeline->outages, PHASE_RELOAD, time_s);
}

/* The target is a link for transfers, and the job for ranks. */
static void set_stalled(Timeline *timeline, const Record *event, bool is_stalled)
{
    bool is_of_rank = g_strcmp0(event->target, "job") == 0;
    *(is_of_rank ? &timeline->is_rank_stalled : &timeline->is_transfer_stalled) = is_stalled;
    Phase phase = timeline->outages.phase;
    if (is_stalled && phase == PHASE_WORK)
        interrupt(timeline, PHASE_STALL, event->time_s);
    else if (phase == PHASE_STALL && !timeline->is_rank_stalled && !timeline->is_transfer_stalled)
        go_on(timeline, event->time_s);
}

void timeline_event(Timeline *timeline, const Record *event)
{
    write_row(timeline, event, NULL);
    timeline->n_retries += g_str_equal(event->name, "retry");
    timeline->n_reroutes += g_str_equal(event->name, "reroute");
    if (g_str_equal(event->name, "stall") || g_str_equal(event->name, "resume"))
        set_stalled(timeline, event, g_str_equal(event->name, "stall"));
    else if (g_str_equal(event->name, "failure"))
        notice_failure(timeline, event);
    else if (g_str_equal(event->name, "shrink"))
        shrink(timeline, event->time_s);
}

void timeline_checkpoint(Timeline *timeline, double duration_s)
{
    outages_add_checkpoint(&timeline->outages, duration_s);
}

/* The job has been at work again since `working_s`, as a line at `time_s` shows. */
static void resume(Timeline *timeline, double time_s, double working_s)
{
    if (timeline->outages.phase != PHASE_RELOAD)
        return;
    outages_enter(&timeline->outages, PHASE_WORK, working_s);
    const Steps *steps = &timeline->steps;
    bool is_known = !steps->may_go_back && !steps->last.is_inferred;
    if (is_known)
        outages_go_back(&timeline->outages, steps->earlier + steps->resumed);
    double behind = timeline->outages.step_to_pass - steps->earlier - steps->resumed;
    g_autofree char *detail =
        !is_known    ? g_strdup("the attempt reported no step")
        : behind > 0 ? g_strdup_printf("after step %.0f; %.0f to repeat", fmax(0, steps->resumed), behind)
                     : g_strdup_printf("after step %.0f", fmax(0, steps->resumed));
    write_row(timeline, &(Record){.time_s = time_s, .name = "resume", .target = "job", .text = detail}, NULL);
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
    if (timeline->outages.phase == PHASE_RELOAD) {
        /* What the first steps took beyond the usual went into reloading. */
        double work_s = (end->step - timeline->steps.resumed) * steps_usual_time_s(&timeline->steps);
        resume(timeline, end->time_s, fmax(timeline->outages.since_s, end->time_s - work_s));
    }
    /* A job that does whole steps without the stalled rank or transfer does not stand still. */
    if (timeline->outages.phase == PHASE_STALL && timeline->steps.before_s > timeline->outages.open.fault_s &&
        timeline->steps.before_s >= timeline->outages.since_s)
        outages_work_through_stall(&timeline->outages, end->time_s);
    outages_mark(&timeline->outages, step_reached(timeline), end->time_s);
    catch_up(timeline, end->time_s, step_reached(timeline));
}

void timeline_end_attempt(Timeline *timeline, const Record *end)
{
    if (end->index == ENDING_FINISHED) {
        resume(timeline, end->time_s, timeline->outages.since_s);
        outages_enter(&timeline->outages, PHASE_WORK, end->time_s);
        catch_up(timeline, end->time_s, INFINITY);
        return;
    }
    /* An attempt that found no nodes to start on was all restart. */
    if (timeline->outages.phase != PHASE_RESTART)
        interrupt(timeline, PHASE_DETECTION, end->time_s - end->values[0]);
    outages_enter(&timeline->outages, PHASE_RESTART, end->time_s);
}

void timeline_finish(Timeline *timeline, double end_s)
{
    outages_enter(&timeline->outages, PHASE_WORK, end_s);
    if (end_s > timeline->outages.open.fault_s)
        write_outage(timeline, end_s, "unrecovered", "the run ended", &timeline->outages.open);
}

void timeline_summarise(Timeline *timeline, double end_s, json_t *summary)
{
    bool is_loss_unknown =
        timeline->attempt > 1 && (isnan(step_reached(timeline)) || timeline->steps.earlier > 0);
    summary_set_figure(summary, "attempts", timeline->attempt);
    summary_set_figure(summary, "steps", steps_count(&timeline->steps));
    summary_set_figure(summary, "last_step", timeline->steps.current);
    summary_set_figure(summary, "lost_steps", timeline->steps.lost);
    summary_set_figure(summary, "step_time_s", steps_usual_time_s(&timeline->steps));
    summary_set_figure(summary, "retries", timeline->n_retries);
    summary_set_figure(summary, "reroutes", timeline->n_reroutes);
    summary_set_figure(summary, "shrinks", timeline->n_shrinks);
    outages_summarise(&timeline->outages, end_s, summary);
    bool never_came_to_a_step = isnan(timeline->steps.current) && !summary_is_finished(summary);
    if (!is_loss_unknown || never_came_to_a_step)
        return;
    static const char *const unknown[] = {"steps", "lost_steps", "repeat_s", "recovery_time_s",
                                          "longest_recovery_s"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        summary_set_figure(summary, unknown[i], NAN);
    summary_warn(summary, "the program prints no running count of its steps, such as 'step=12', so the steps "
                          "that the restart lost and the recovery time are unknown");
}
