#include "fault-models/injection.h"

#include "fault-models/keys.h"

#include <gsl/gsl_randist.h>
#include <math.h>

struct Injection {
    Fault fault;
    FaultSpec spec;
    Stage *stage;
    int index;
    Timer arm, start, end;
    double started_s; /* negative until a trigger has fired */
    json_int_t n_matches, n_strikes;
    bool is_watching;
};

bool fault_spec_watches_calls(const FaultSpec *spec)
{
    return spec->model->tamper || trigger_counts_calls(&spec->trigger);
}

bool fault_spec_is_triggered(const FaultSpec *spec)
{
    return fault_spec_watches_calls(spec) || spec->trigger.step != PARAM_UNSET;
}

static bool is_spent(const Injection *injection)
{
    const FaultSpec *spec = &injection->spec;
    if (spec->trigger.times != PARAM_UNSET)
        return injection->n_strikes >= spec->trigger.times;
    bool repeats = spec->model->lasts || !isnan(spec->for_s) || spec->trigger.every != PARAM_UNSET ||
                   !isnan(spec->trigger.call_share);
    return injection->n_strikes > 0 && !(repeats && spec->model->tamper);
}

/* The list is cleared of those that have stopped at the next call. */
static void watch(Injection *injection)
{
    if (!injection->is_watching)
        g_ptr_array_add(injection->stage->watching, injection);
    injection->is_watching = true;
}

static void finish(Injection *injection)
{
    const InjectorSetup *setup = injection->stage->setup;
    injection->is_watching = false;
    events_cancel(setup->events, &injection->end);
    record(setup->recorder, (Record){RECORD_FAULT_END, injection->index, setup->events->now_s});
    if (injection->spec.model->end)
        injection->spec.model->end(&injection->fault, setup->hooks);
}

static void record_start(const Injection *injection)
{
    const InjectorSetup *setup = injection->stage->setup;
    g_autofree char *target = fault_target_name(setup->names, injection->fault.target);
    g_autofree char *keys = fault_spec_keys(&injection->spec, injection->fault.target.kind, target);
    record(setup->recorder, (Record){RECORD_FAULT_START,
                                     injection->index,
                                     setup->events->now_s,
                                     {injection->spec.entry},
                                     injection->spec.model->name,
                                     target,
                                     keys});
}

static void start(Injection *injection)
{
    const InjectorSetup *setup = injection->stage->setup;
    const FaultModel *model = injection->spec.model;
    injection->started_s = setup->events->now_s;
    record_start(injection);
    double for_s = isnan(injection->spec.for_s) && model->reboots ? setup->reboot_s : injection->spec.for_s;
    if (!isnan(for_s))
        events_set(setup->events, &injection->end, setup->events->now_s + for_s);
    if (model->begin)
        model->begin(&injection->fault, setup->hooks);
    injection->stage->started(injection->stage, &injection->fault);
    if (model->tamper ? is_spent(injection) : !model->end)
        finish(injection);
    else if (model->tamper)
        watch(injection);
    else
        injection->is_watching = false;
}

/* A step is printed in the midst of a rank's work, so a fault that it starts takes its turn among the events.
 */
static void pass_step(Injection *injection)
{
    Events *events = injection->stage->setup->events;
    if (fault_spec_watches_calls(&injection->spec)) {
        watch(injection);
        return;
    }
    injection->started_s = events->now_s;
    events_set(events, &injection->start, events->now_s);
}

static void arm(Injection *injection)
{
    if (injection->spec.trigger.step > injection->stage->step)
        g_ptr_array_add(injection->stage->awaiting_step, injection);
    else
        pass_step(injection);
}

static void arm_now(Timer *timer)
{
    arm(OWNER_OF(timer, Injection, arm));
}

static void start_now(Timer *timer)
{
    start(OWNER_OF(timer, Injection, start));
}

static void end_now(Timer *timer)
{
    finish(OWNER_OF(timer, Injection, end));
}

Injection *injection_new(Stage *stage, int index, const FaultSpec *spec, Part target, const json_t *saved)
{
    Events *events = stage->setup->events;
    Injection *injection = g_new(Injection, 1);
    *injection = (Injection){
        {.spec = &injection->spec,
         .config = spec->config,
         .target = target,
         .events = events,
         .random = random_stream_new(stage->setup->seed, "fault", spec->stream),
         .state = g_malloc0(spec->model->state_size)},
        *spec,
        stage,
        index,
        .arm = {arm_now, .background = true, .upsets = true},
        .start = {start_now, .background = true, .upsets = true},
        .end = {end_now, .background = spec->model->tamper || spec->model->frees_nobody, .upsets = true},
        .started_s = -1};
    if (saved)
        json_unpack((json_t *)saved, "[FII]", &injection->started_s, &injection->n_matches,
                    &injection->n_strikes);
    if (!fault_spec_is_triggered(spec) || injection->started_s >= 0)
        events_set(events, &injection->start, MAX(spec->at_s, injection->started_s));
    else if (spec->at_s > events->now_s)
        events_set(events, &injection->arm, spec->at_s);
    else
        arm(injection); /* not by a timer: ranks make their first calls before the first event */
    return injection;
}

void injection_free(Injection *injection)
{
    Fault *fault = &injection->fault;
    events_cancel(fault->events, &injection->arm);
    events_cancel(fault->events, &injection->start);
    events_cancel(fault->events, &injection->end);
    if (injection->spec.model->clear)
        injection->spec.model->clear(fault);
    gsl_rng_free(fault->random);
    g_free(fault->state);
    g_free(fault->missed);
    g_free(injection);
}

void injection_record_hits(const Injection *injection)
{
    const Fault *fault = &injection->fault;
    Recorder *recorder = injection->stage->setup->recorder;
    double now_s = fault->events->now_s;
    if (fault->cause.hits) {
        record(recorder, (Record){RECORD_FAULT_HITS, injection->index, now_s, {(double)fault->cause.hits}});
    } else if (fault->missed) {
        g_autofree char *why = g_strconcat(injection->spec.model->name, ": ", fault->missed, NULL);
        record(recorder, (Record){RECORD_FIGURE, .time_s = now_s, .name = "fault_missed", .text = why});
    }
}

json_t *injection_save(const Injection *injection)
{
    if (!fault_spec_is_triggered(&injection->spec) || (injection->started_s < 0 && !injection->n_matches))
        return NULL;
    return json_pack("[fII]", injection->started_s, injection->n_matches, injection->n_strikes);
}

/* Each call has a stream of its own, so that a restart has no generator to restore. */
static bool chooses_call(Injection *injection)
{
    const FaultSpec *spec = &injection->spec;
    if (!trigger_selects(&spec->trigger, injection->n_matches))
        return false;
    gsl_rng *random = random_stream_new(injection->stage->setup->seed, "call",
                                        (uint64_t)spec->stream << 32 ^ (uint64_t)injection->n_matches);
    bool is_chosen = isnan(spec->trigger.call_share) || gsl_ran_bernoulli(random, spec->trigger.call_share);
    if (spec->model->tamper)
        gsl_rng_memcpy(injection->fault.random, random);
    gsl_rng_free(random);
    return is_chosen;
}

static void see_call(Injection *injection, const WatchedCall *call, GArray *tamperings)
{
    const FaultModel *model = injection->spec.model;
    Fault *fault = &injection->fault;
    unsigned needs = model->needs ? model->needs(fault->config) : 0;
    if (!trigger_matches(&injection->spec.trigger, fault->target, needs, call))
        return;
    injection->n_matches++;
    bool is_chosen = chooses_call(injection);
    Tampering tampering = {TAMPER_NOTHING};
    if ((call->traits & needs) != needs) {
        if (is_chosen)
            fault_miss(fault, "rank %d's %s has nothing that it could strike", call->rank,
                       call_names[call->kind]);
    } else if (is_chosen && model->tamper) {
        model->tamper(fault, call, &tampering);
    } else if (model->observe) {
        model->observe(fault, &tampering);
    }
    tampering.fault = fault;
    if (tampering.kind != TAMPER_NOTHING)
        g_array_append_val(tamperings, tampering);
    injection->n_strikes += is_chosen;
    if (is_chosen && injection->started_s < 0)
        start(injection);
    else if (is_chosen && is_spent(injection))
        finish(injection);
}

/* A fault that starts may add its followers to the list, and they see the same call. */
void stage_watch(Stage *stage, const WatchedCall *call, GArray *tamperings)
{
    GPtrArray *watching = stage->watching;
    guint n_kept = 0;
    for (guint i = 0; i < watching->len; i++) {
        Injection *injection = watching->pdata[i];
        if (injection->is_watching)
            see_call(injection, call, tamperings);
        if (injection->is_watching)
            watching->pdata[n_kept++] = injection;
    }
    g_ptr_array_set_size(watching, (int)n_kept);
}

void stage_reach_step(Stage *stage, int step)
{
    stage->step = MAX(stage->step, step);
    GPtrArray *awaiting = stage->awaiting_step;
    guint n_kept = 0;
    for (guint i = 0; i < awaiting->len; i++) {
        Injection *injection = awaiting->pdata[i];
        if (injection->spec.trigger.step <= step)
            pass_step(injection);
        else
            awaiting->pdata[n_kept++] = injection;
    }
    g_ptr_array_set_size(awaiting, (int)n_kept);
}
