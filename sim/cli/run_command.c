#include "sim/base/units.h"
#include "sim/cli/run_options.h"
#include "sim/job/interrupt.h"
#include "sim/job/summary.h"
#include "sim/report/account.h"
#include "sim/report/report.h"

#include <math.h>
#include <unistd.h>

/* One line that rewrites itself on a terminal; elsewhere, a line now and then. */
static void show_progress(const JobProgress *progress)
{
    static double shown_s;
    bool is_terminal = isatty(STDERR_FILENO);
    if (!progress) {
        if (is_terminal && shown_s > 0)
            fputs("\r\033[K", stderr);
        shown_s = 0;
        return;
    }
    if (progress->wall_s < 1 || progress->wall_s - shown_s < (is_terminal ? 0.2 : 10))
        return;
    shown_s = progress->wall_s;
    g_autofree char *time = quantity_describe(QUANTITY_TIME, progress->time_s);
    g_autofree char *step =
        isnan(progress->step) ? g_strdup("") : g_strdup_printf(", step %.0f", progress->step);
    fprintf(stderr, "%s%s: %s simulated%s, after %.0f s%s", is_terminal ? "\r" : "",
            progress->is_twin ? "Healthy twin" : "Running", time, step, progress->wall_s,
            is_terminal ? "\033[K" : "\n");
}

int run_and_report(RunOptions *options, GError **error)
{
    g_autoptr(Scenario) scenario = scenario_new(&options->request, error);
    if (!scenario || (!options->job.engine.command && !job_check(scenario, error)))
        return 0;
    g_autofree char *label = g_path_get_basename(scenario->program[0]);
    if (!run_options_choose_folder(options, label, error))
        return 0;
    interrupt_catch();
    options->job.show_progress = show_progress;
    g_autoptr(json_t) summary = job_run(scenario, options->out, &options->job, error);
    if (!summary || !report_write(options->out, error) || !account_print(options->out, error))
        return 0;
    printf("\nResults are in %s; open report.html there.\n", options->out);
    return interrupt_signal() ? 128 + interrupt_signal() : !summary_is_finished(summary);
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    return run_options_parse(&options, &run_command, NULL, argc, argv, error)
               ? run_and_report(&options, error)
               : 0;
}

const Command run_command = {
    "run", RUN_ARGUMENTS, "Simulate a program under faults, beside its healthy twin",
    "  faultline run -n 8 -- ./train\n"
    "  faultline run -n 16 --fault 'link-down link=leaf0:spine1 at=2s for=5s' -- train-mlp\n"
    "  faultline run scenario.yaml --set faults.0.at=3s --set transport.stack=nccl --out results/nccl\n\n"
    "Exit status: 0 the job reached its end, 1 it did not, 2 bad input, 3 the simulator failed.\n",
    run};
