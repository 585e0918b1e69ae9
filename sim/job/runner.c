#include "sim/job/runner.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/folder.h"

#include <glib/gstdio.h>

#define CARRY "carry"
#define NEXT_PROFILE "next.profile"

enum { FLUSH_PERIOD_US = 200000 };

struct Runner {
    Recorder recorder;
    const Scenario *scenario;
    const EngineOptions *options;
    char *folder;
    Results *results;
    EngineProcess *engine;
    int attempt;
    gint64 began_us, flushed_us;
    char *carry; /* NULL unless this attempt has sent one */
    Ending ending;
    double end_s;
    char *reason;
};

static void take_record(Recorder *recorder, const Record *item)
{
    Runner *runner = (Runner *)recorder;
    results_take(runner->results, item);
    if (item->kind == RECORD_CARRY) {
        g_free(runner->carry);
        runner->carry = g_strdup(item->text);
    } else if (item->kind == RECORD_END) {
        runner->ending = (Ending)item->index;
        runner->end_s = item->time_s;
        g_free(runner->reason);
        runner->reason = g_strdup(item->text);
    }
}

static bool start_attempt(Runner *runner, double after_s, GError **error)
{
    runner->attempt++;
    results_begin_attempt(runner->results);
    /* Paths are from the work folder, so that nothing in the engine depends on where the results are. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "../scenario.yaml", "--attempt", number_format(runner->attempt).text,
                            "--after", number_format(after_s).text, NULL);
    g_autofree char *carry = g_steal_pointer(&runner->carry);
    if (carry && !folder_write(runner->folder, CARRY, carry, error))
        return false;
    if (carry)
        g_strv_builder_add_many(builder, "--carry", "../" CARRY, NULL);
    if (runner->scenario->runtime.compute == COMPUTE_MEASURED) {
        g_free(folder_add(runner->folder, NEXT_PROFILE));
        g_strv_builder_add_many(builder, "--profile-out", "../" NEXT_PROFILE, NULL);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *work = folder_add(runner->folder, "work");
    g_mkdir(work, 0777);
    runner->engine = engine_process_start((const char *const *)arguments, work, runner->options,
                                          runner->began_us, &runner->recorder, error);
    return runner->engine != NULL;
}

Runner *runner_start(const Scenario *scenario, const char *folder, const EngineOptions *options,
                     GError **error)
{
    g_autofree char *yaml = scenario_to_yaml(scenario, error);
    Results *results = yaml && folder_write(folder, "scenario.yaml", yaml, error)
                           ? results_new(folder, scenario, error)
                           : NULL;
    if (!results)
        return NULL;
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){{take_record},    scenario, options,
                       g_strdup(folder), results,  .began_us = g_get_monotonic_time()};
    if (start_attempt(runner, 0, error))
        return runner;
    json_decref(runner_finish(runner, NULL));
    return NULL;
}

const EngineProcess *runner_engine(const Runner *runner)
{
    return runner->engine;
}

const Results *runner_results(const Runner *runner)
{
    return runner->results;
}

static void tidy_after_attempt(Runner *runner)
{
    g_clear_pointer(&runner->engine, engine_process_free);
    g_autofree char *carry = g_build_filename(runner->folder, CARRY, NULL);
    g_remove(carry);
    if (runner->scenario->runtime.compute == COMPUTE_MEASURED) {
        g_autofree char *next = g_build_filename(runner->folder, NEXT_PROFILE, NULL);
        g_autofree char *profile = g_build_filename(runner->folder, runner->scenario->runtime.profile, NULL);
        g_rename(next, profile);
    }
}

static bool should_restart(const Runner *runner)
{
    const RecoveryConfig *recovery = &runner->scenario->recovery;
    return (runner->ending == ENDING_CRASHED || runner->ending == ENDING_ABORTED) && runner->carry &&
           recovery->policy == POLICY_RESTART && runner->attempt < recovery->max_attempts;
}

bool runner_serve(Runner *runner, GError **error)
{
    if (!runner->engine)
        return true;
    if (engine_process_serve(runner->engine)) {
        if (g_get_monotonic_time() - runner->flushed_us < FLUSH_PERIOD_US)
            return true;
        runner->flushed_us = g_get_monotonic_time();
        return results_flush(runner->results, error);
    }
    tidy_after_attempt(runner);
    if (runner->ending == ENDING_REFUSED)
        return error_bad_input(error, "%s", runner->reason);
    if (runner->ending == ENDING_FAILED)
        return error_simulator(error, "the simulator failed: %s", runner->reason);
    return !should_restart(runner) ||
           start_attempt(runner, runner->end_s + runner->scenario->recovery.restart_delay_s, error);
}

json_t *runner_finish(Runner *runner, GError **error)
{
    if (runner->engine)
        engine_process_free(runner->engine);
    json_t *summary = results_finish(runner->results, error);
    g_free(runner->folder);
    g_free(runner->carry);
    g_free(runner->reason);
    g_free(runner);
    return summary;
}
