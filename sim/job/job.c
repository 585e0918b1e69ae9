#include "sim/job/job.h"

#include "sim/base/error.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/job/runner.h"
#include "sim/job/summary.h"
#include "sim/job/verdict.h"
#include "sim/program/check.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    TICK_MS = 100,
    NAP_US = 500,               /* lets records gather, so that each does not cost two context switches */
    MOST_RANKS_TOGETHER = 16384 /* two larger engines might not fit in memory */
};

typedef struct {
    Scenario scenario;
    const char *folder;
    Runner *runner;
    json_t *summary;
    bool is_twin;
} Run;

Scenario job_healthy_twin(const Scenario *scenario)
{
    static GPtrArray no_faults;
    Scenario twin = *scenario;
    twin.faults = &no_faults;
    return twin;
}

/* False if no engine is left. */
static bool wait_for_engines(const Run *runs, int n_runs, const JobOptions *options, gint64 began_us)
{
    struct pollfd fds[2 * ENGINE_POLL_FDS];
    nfds_t n_fds = 0;
    const Run *shown = NULL;
    for (const Run *run = runs; run < runs + n_runs; run++) {
        if (!runner_engine(run->runner))
            continue;
        engine_process_poll_fds(runner_engine(run->runner), &fds[n_fds]);
        n_fds += ENGINE_POLL_FDS;
        shown = run;
    }
    if (!shown)
        return false;
    const Results *results = runner_results(shown->runner);
    if (options->show_progress)
        options->show_progress(&(JobProgress){shown->is_twin, results_time_s(results), results_step(results),
                                              (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC});
    g_usleep(NAP_US);
    poll(fds, n_fds, TICK_MS);
    return true;
}

/* Runs one or two side by side, and sets the summary of each that started. */
static bool run_together(Run *runs, int n_runs, const JobOptions *options, GError **error)
{
    gint64 began_us = g_get_monotonic_time();
    bool is_well = true;
    for (Run *run = runs; is_well && run < runs + n_runs; run++) {
        run->runner = runner_start(&run->scenario, run->folder, &options->engine, error);
        is_well = run->runner != NULL;
    }
    while (is_well && !interrupt_signal() && wait_for_engines(runs, n_runs, options, began_us))
        for (Run *run = runs; is_well && run < runs + n_runs; run++)
            is_well = runner_serve(run->runner, error);
    if (options->show_progress)
        options->show_progress(NULL);
    for (Run *run = runs; run < runs + n_runs && run->runner; run++) {
        run->summary = runner_finish(run->runner, is_well ? error : NULL);
        is_well = is_well && run->summary;
    }
    return is_well;
}

static bool conclude(const Run *run, const char *twin_folder, GError **error)
{
    return !run->summary || (verdict_add(run->summary, &run->scenario, twin_folder, error) &&
                             summary_write(run->folder, run->summary, error));
}

static bool run_with_twin(Run *faulty, const JobOptions *options, GError **error)
{
    g_autofree char *twin_folder = folder_add(faulty->folder, JOB_TWIN);
    g_mkdir(twin_folder, 0777);
    Run runs[] = {{job_healthy_twin(&faulty->scenario), twin_folder, .is_twin = true}, *faulty};
    Run *twin = &runs[0];
    bool is_measured = faulty->scenario.runtime.compute == COMPUTE_MEASURED;
    if (is_measured)
        twin->scenario.runtime.profile = "../" JOB_PROFILE;
    /* The faulty run replays the compute that the twin measures. */
    bool is_well = is_measured || options->engine.command || faulty->scenario.ranks > MOST_RANKS_TOGETHER
                       ? run_together(twin, 1, options, error) && run_together(&runs[1], 1, options, error)
                       : run_together(runs, 2, options, error);
    *faulty = runs[1];
    bool is_compared = is_well && !interrupt_signal();
    is_well = conclude(twin, NULL, is_well ? error : NULL) && is_well;
    json_decref(twin->summary);
    return conclude(faulty, is_compared ? twin_folder : NULL, is_well ? error : NULL) && is_well;
}

static bool run_alone(Run *run, const JobOptions *options, GError **error)
{
    bool is_well = run_together(run, 1, options, error);
    bool is_compared = is_well && !interrupt_signal();
    return conclude(run, is_compared ? options->twin_folder : NULL, is_well ? error : NULL) && is_well;
}

/* Replacing earlier results must not take away what this run needs. */
static bool check_needs_nothing_in(const Scenario *scenario, const char *folder, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *inside = g_strconcat(absolute, "/", NULL);
    const char *needed[] = {scenario->program[0], scenario->directory, scenario->runtime.stdin_path,
                            scenario->platform.file};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (needed[i] && g_str_has_prefix(needed[i], inside))
            return error_bad_input(error,
                                   "the run needs %s, which is inside %s; choose another folder with --out",
                                   needed[i], folder);
    return true;
}

bool job_check(const Scenario *scenario, GError **error)
{
    g_autofree char *program = scenario_program_path(scenario);
    return program_check(program, error);
}

/* One mistyped --out must not cost a whole study. */
static bool check_holds_no_study(const char *folder, GError **error)
{
    g_autofree char *runs = g_build_filename(folder, "runs", NULL);
    return !g_file_test(runs, G_FILE_TEST_EXISTS) ||
           error_bad_input(
               error, "%s holds 'runs', which one run does not replace; choose another folder with --out",
               folder);
}

json_t *job_run(const Scenario *scenario, const char *folder, const JobOptions *options, GError **error)
{
    Run run = {*scenario, folder};
    bool is_measured = scenario->runtime.compute == COMPUTE_MEASURED;
    /* The profile is read first, since it may be among the results that are replaced. */
    g_autofree char *profile = NULL;
    gsize length;
    if (is_measured && scenario->runtime.profile &&
        !g_file_get_contents(scenario->runtime.profile, &profile, &length, error))
        return NULL;
    bool may_replace = check_holds_no_study(folder, error) && check_needs_nothing_in(scenario, folder, error);
    g_autoptr(Folder) claim = may_replace ? folder_claim(folder, error) : NULL;
    if (!claim || (profile && !folder_write_bytes(folder, JOB_PROFILE, profile, length, error)))
        return NULL;
    run.scenario.runtime.profile = is_measured ? JOB_PROFILE : NULL;
    if (is_measured)
        g_free(folder_add(folder, JOB_PROFILE));
    bool needs_twin = scenario->faults->len && !options->no_baseline && !options->twin_folder;
    if (needs_twin ? run_with_twin(&run, options, error) : run_alone(&run, options, error))
        return run.summary;
    json_decref(run.summary);
    return NULL;
}
