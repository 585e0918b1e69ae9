#include "sim/engine/long_run/replay.h"

#include "fault-models/injection.h"
#include "sim/base/error.h"
#include "sim/engine/long_run/prices.h"
#include "sim/engine/long_run/totals.h"
#include "sim/engine/placement.h"
#include "sim/mpi/core/world.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 1000000000, MOST_CHECKPOINTS = 1000000, REPORTED_STEPS = 2000 };

typedef struct {
    ReplaySetup setup;
    Conditions conditions;
    Sampler sampler;
    Prices *prices;
    Price *price; /* of the present state */
    GError *error;

    int n_steps, attempt;
    int step, saved_step, highest_step, reported_step;
    double step_end_s, sent_bytes, running_s;
    double pause_s; /* still to be suffered */
    Record end;     /* of the attempt, once it has failed */
    char *why;
} Replay;

static Replay replay;

static void observe(Recorder *recorder G_GNUC_UNUSED, const Record *item)
{
    conditions_observe(&replay.conditions, item);
    record(replay.setup.recorder, *item);
}

/* The attempt ends as the sample did, which had come to `from_s` at the present time. Returns false. */
static bool fail_as(const Sample *sample, double from_s, const Condition *cause)
{
    double left_s = fmax(0, sample->end_s - from_s);
    g_free(replay.why);
    replay.why =
        cause ? g_strdup_printf("%s on %s ended the attempt", cause->spec->model->name, cause->target_name)
              : g_strdup(sample->why);
    replay.end = (Record){RECORD_END,
                          sample->ending,
                          world_now_s() + left_s,
                          {left_s},
                          .target = g_intern_string(cause ? cause->target_name : sample->who),
                          .text = replay.why};
    return false;
}

static bool adopt_state(void)
{
    conditions_prune(&replay.conditions);
    replay.conditions.have_changed = false;
    replay.price = prices_of_state(replay.prices, &replay.error);
    return replay.price &&
           (replay.price->sample->ending == ENDING_FINISHED || fail_as(replay.price->sample, 0, NULL));
}

static void retell_events(const Onset *onset)
{
    static const char *const of_the_job[] = {"stall", "retry", "resume", "reroute", NULL};
    for (guint i = 0; i < onset->sample->events->len; i++) {
        Record event = g_array_index(onset->sample->events, Record, i);
        event.time_s += world_now_s() - onset->strike_s;
        if (event.time_s >= world_now_s() && g_strv_contains(of_the_job, event.name))
            record(world.recorder, event);
    }
}

static void print_step(const char *lead, const char *rest)
{
    g_autofree char *line = g_strdup_printf("%s%d%s (extrapolated)", lead, replay.step, rest);
    record(world.recorder, (Record){RECORD_STEP, replay.step, replay.step_end_s, {replay.sent_bytes}});
    record(world.recorder, (Record){RECORD_LINE, 0, replay.step_end_s, .text = line});
    replay.reported_step = replay.step;
}

static void report_step(void)
{
    if (replay.step == replay.reported_step)
        return;
    const char *sampled = replay.price && replay.price->sample->last_line
                              ? strstr(replay.price->sample->last_line, " samples=")
                              : NULL;
    g_autofree char *samples = sampled ? g_strndup(sampled, strcspn(sampled + 1, " ") + 1) : g_strdup("");
    print_step("step=", samples);
}

static bool meet_new_faults(void)
{
    for (guint i = 0; i < replay.conditions.all->len; i++) {
        Condition *condition = replay.conditions.all->pdata[i];
        if (condition->is_new && condition_bears_on_job(&replay.conditions, condition)) {
            const Onset *onset = prices_of_onset(replay.prices, condition, &replay.error);
            if (!onset || onset->sample->ending != ENDING_FINISHED)
                return onset && fail_as(onset->sample, onset->strike_s, condition);
            report_step();
            retell_events(onset);
            replay.highest_step = MAX(replay.highest_step, replay.step);
            replay.pause_s += onset->delay_s;
            condition->is_spent = onset->is_brief;
        }
        condition->is_new = false;
    }
    return adopt_state();
}

/* False if the attempt fails first. A change of state changes the pace of what is left. */
static bool spend(Activity activity)
{
    for (double left = 1;;) {
        double cost_s = replay.price->times_s[activity];
        double due_s = world_now_s() + replay.pause_s + left * cost_s, next_s = events_next_s(world.events);
        if (due_s > world.runtime->time_limit_s)
            return fail_as(&(Sample){ENDING_HUNG, .who = "job", .why = "the job passed its time_limit"}, 0,
                           NULL);
        if (due_s < next_s) {
            events_run_until(world.events, due_s);
            replay.pause_s = 0;
            return true;
        }
        double paused_s = fmin(replay.pause_s, next_s - world_now_s());
        replay.pause_s -= paused_s;
        left -= cost_s > 0 ? (next_s - world_now_s() - paused_s) / cost_s : 0;
        events_run_until(world.events, next_s);
        if (replay.conditions.have_changed && !meet_new_faults())
            return false;
    }
}

static bool save_checkpoint(void)
{
    report_step();
    double began_s = world_now_s();
    bool is_saved = spend(ACTIVITY_CHECKPOINT);
    record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(),
                                    .values = {world_now_s() - began_s}, .name = "checkpoint_s"});
    if (is_saved)
        replay.saved_step = replay.step;
    return is_saved;
}

static bool take_step(void)
{
    if (!spend(ACTIVITY_STEP))
        return false;
    replay.step++;
    replay.step_end_s = world_now_s();
    replay.sent_bytes += replay.price->bytes_per_step;
    replay.price->n_steps_run++;
    if (replay.step == replay.highest_step + 1 || replay.step % (replay.n_steps / REPORTED_STEPS + 1) == 0)
        report_step();
    int every = replay.setup.scenario->long_run.checkpoint_every;
    return !every || replay.step % every || replay.step == replay.n_steps || save_checkpoint();
}

static bool run_attempt(void)
{
    replay.setup.carry->started_s = world_now_s();
    replay.step = replay.reported_step = replay.saved_step;
    replay.sent_bytes = replay.pause_s = 0;
    record(world.recorder, (Record){RECORD_START, .time_s = world_now_s()});
    for (guint i = 0; i < replay.conditions.all->len; i++)
        ((Condition *)replay.conditions.all->pdata[i])->is_new = false;
    if (!adopt_state() || !spend(replay.saved_step ? ACTIVITY_RELOAD : ACTIVITY_START))
        return false;
    replay.step_end_s = world_now_s();
    if (replay.attempt > 1)
        print_step("resumed from step ", "");
    while (replay.step < replay.n_steps)
        if (!take_step())
            return false;
    return true;
}

/* False if there is no other attempt. */
static bool restart(void)
{
    const RecoveryConfig *recovery = world.recovery;
    if (replay.end.index == ENDING_HUNG || recovery->policy != POLICY_RESTART ||
        replay.attempt == recovery->max_attempts)
        return false;
    replay.end.kind = RECORD_ATTEMPT_END;
    record(world.recorder, replay.end);
    events_run_until(world.events, world_now_s() + recovery->restart_delay_s);
    if (placement_renew(replay.setup.carry))
        return true;
    replay.end =
        (Record){RECORD_END, ENDING_ABORTED, world_now_s(), .target = "job", .text = PLACEMENT_FAILURE};
    return false;
}

static bool run_attempts(void)
{
    do {
        replay.attempt++;
        bool is_finished = run_attempt();
        if (replay.error)
            return false;
        report_step();
        replay.highest_step = MAX(replay.highest_step, replay.step);
        if (is_finished)
            replay.end = (Record){RECORD_END, ENDING_FINISHED, world_now_s(), .target = "", .text = ""};
        events_run_until(world.events, replay.end.time_s);
        replay.running_s += world_now_s() - replay.setup.carry->started_s;
        if (is_finished)
            break;
        if (replay.end.index != ENDING_HUNG)
            record_event(world.recorder, world_now_s(), "abort", replay.end.target, "%s", replay.end.text);
    } while (restart());
    return true;
}

static bool check_scenario(const ReplaySetup *setup, GError **error)
{
    const LongRunConfig *config = &setup->scenario->long_run;
    if ((config->steps == PARAM_UNSET) == isnan(config->duration_s))
        return error_bad_input(error, "long_run: give either 'steps' or 'duration'");
    if (config->checkpoint_every == PARAM_UNSET)
        return error_bad_input(error, "long_run: give 'checkpoint_every', in steps; 0 for no checkpoints");
    if (setup->scenario->recovery.policy == POLICY_SHRINK)
        return error_bad_input(
            error, "long_run replays restarts, not shrinks; set recovery.policy to restart or none");
    const GPtrArray *specs = injector_specs(setup->injector);
    for (guint i = 0; i < specs->len; i++) {
        const FaultSpec *spec = specs->pdata[i];
        if (fault_spec_is_triggered(spec))
            return error_bad_input(
                error, "long_run makes no calls, so it cannot take this %s, which waits for a call or a step",
                spec->model->name);
    }
    return true;
}

static bool count_steps(GError **error)
{
    const LongRunConfig *config = &replay.setup.scenario->long_run;
    double n_steps = config->steps;
    if (config->steps == PARAM_UNSET) {
        const Price *healthy = prices_of_state(replay.prices, error);
        if (!healthy)
            return false;
        double step_s =
            healthy->times_s[ACTIVITY_STEP] +
            (config->checkpoint_every ? healthy->times_s[ACTIVITY_CHECKPOINT] / config->checkpoint_every : 0);
        n_steps = step_s > 0 ? fmax(1, round(config->duration_s / step_s)) : 1;
    }
    if (n_steps > MOST_STEPS ||
        (config->checkpoint_every && n_steps / config->checkpoint_every > MOST_CHECKPOINTS))
        return error_bad_input(error, "long_run: %.0f steps pass the limit of %d steps or %d checkpoints",
                               n_steps, MOST_STEPS, MOST_CHECKPOINTS);
    replay.n_steps = (int)n_steps;
    return true;
}

bool replay_run(const ReplaySetup *setup, GError **error)
{
    replay.setup = *setup;
    world.recorder->write = observe;
    conditions_init(&replay.conditions, setup->names, &setup->carry->allocation);
    replay.sampler = (Sampler){setup->scenario, &setup->carry->allocation, setup->profile_path,
                               world.recorder, world.events};
    replay.prices = prices_new(&replay.sampler, &replay.conditions);
    bool is_well = check_scenario(setup, &replay.error) && count_steps(&replay.error) && run_attempts();
    sample_tidy();
    if (!is_well) {
        g_propagate_error(error, replay.error);
        return false;
    }
    totals_record(prices_all(replay.prices), &setup->carry->allocation, replay.running_s,
                  replay.sampler.n_taken);
    record(world.recorder, replay.end);
    return true;
}
