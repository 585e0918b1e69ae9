#include "sim/cli/study_options.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/summary.h"
#include "sim/study/measure.h"

#include <math.h>
#include <unistd.h>

void launcher_options_clear(LauncherOptions *launcher)
{
    g_free(launcher->ssh);
    g_strfreev(launcher->sbatch);
}

void study_show_progress(int n_done, int n_runs)
{
    static const char bar[] = "##############################";
    enum { WIDTH = sizeof bar - 1, LINE_PERIOD_S = 30 };
    static gint64 began_us;
    static double shown_s;
    static int n_done_before;
    bool is_terminal = isatty(STDERR_FILENO);
    if (!n_runs) {
        fputs(is_terminal && began_us ? "\r\033[K" : "", stderr);
        began_us = 0;
        return;
    }
    if (!began_us) {
        began_us = g_get_monotonic_time();
        n_done_before = n_done;
        shown_s = 0;
    }
    double wall_s = (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
    if (!is_terminal && wall_s - shown_s < LINE_PERIOD_S)
        return;
    shown_s = wall_s;
    g_autofree char *left =
        n_done > n_done_before
            ? quantity_describe(QUANTITY_TIME, ceil(wall_s * (n_runs - n_done) / (n_done - n_done_before)))
            : NULL;
    fprintf(stderr, "%s[%-*.*s] %d of %d runs%s%s%s", is_terminal ? "\r" : "", WIDTH, WIDTH * n_done / n_runs,
            bar, n_done, n_runs, left ? "; to go: " : "", left ? left : "", is_terminal ? "\033[K" : "\n");
}

Batch *study_open(RunOptions *options, const LauncherOptions *launcher, const char *label, GError **error)
{
    BatchOptions batch = {options->job, launcher ? *launcher : (LauncherOptions){.n_jobs = 1},
                          launcher ? study_show_progress : NULL};
    launcher = &batch.launcher;
    const char *flaw = launcher->n_jobs < 0                   ? "-j takes a positive number"
                       : launcher->slurm && launcher->ssh     ? "give either --slurm or --ssh, not both"
                       : launcher->sbatch && !launcher->slurm ? "--sbatch needs --slurm"
                                                              : NULL;
    if (flaw) {
        error_bad_input(error, "%s", flaw);
        return NULL;
    }
    if (!run_options_choose_folder(options, label, error))
        return NULL;
    g_autofree char *output = g_build_filename(options->out, "stdout.log", NULL);
    if (g_file_test(output, G_FILE_TEST_EXISTS)) {
        error_bad_input(error, "%s holds a single run; choose another folder with --out", options->out);
        return NULL;
    }
    return batch_open(options->out, &batch, error);
}

bool study_read_horizon(const char *text, double *horizon_s, GError **error)
{
    *horizon_s = NAN;
    if (!text || param_set(&(Param){"horizon", PARAM_TIME, .min = 1e-9}, horizon_s, text, error))
        return true;
    g_prefix_error(error, "--horizon: ");
    return false;
}

bool study_check_runs(const Batch *batch, GError **error)
{
    int n_invalid = 0, n_stopped = 0;
    const json_t *invalid = NULL, *stopped = NULL;
    for (int i = batch_count(batch); i-- > 0;) {
        const json_t *summary = batch_summary(batch, i);
        if (!measure_is_valid(summary)) {
            invalid = summary;
            n_invalid++;
        } else if (g_str_has_prefix(summary_string(summary, "reason"), STOPPED_BY_LIMIT)) {
            stopped = summary;
            n_stopped++;
        }
    }
    const char *reason = summary_string(invalid, "reason");
    if (n_invalid == batch_count(batch))
        return g_str_equal(summary_string(invalid, "ending"), "refused")
                   ? error_bad_input(error, "%s", reason)
                   : error_simulator(error, "the simulator failed: %s", reason);
    if (n_invalid)
        fprintf(stderr, "Warning: %d runs were refused or failed, and count in no mean. The first: %s\n",
                n_invalid, reason);
    if (n_stopped)
        fprintf(stderr, "Warning: %d runs met a limit, and count as unfinished. The first was %s\n",
                n_stopped, summary_string(stopped, "reason"));
    return true;
}
