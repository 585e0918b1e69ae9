#include "sim/base/error.h"
#include "sim/cli/study_options.h"
#include "sim/report/profile_page.h"
#include "sim/report/report.h"
#include "sim/study/profile/profile.h"

#include <stdio.h>

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    g_auto(LauncherOptions) launcher = {0};
    g_autofree char *horizon = NULL;
    ProfileOptions profile = {.rank = -1};
    const GOptionEntry entries[] = {{"rank", 0, 0, G_OPTION_ARG_INT, &profile.rank,
                                     "Strike this rank and its node (default: the middle one)", "N"},
                                    {"horizon", 0, 0, G_OPTION_ARG_FILENAME, &horizon,
                                     "The time up to which an unfinished job counts", "TIME"},
                                    LAUNCHER_ENTRIES(launcher),
                                    {0}};
    if (!run_options_parse(&options, &profile_command, entries, argc, argv, error) ||
        !study_read_horizon(horizon, &profile.horizon_s, error))
        return 0;
    if (options.job.no_baseline)
        return error_bad_input(error, "a profile compares each run with the healthy one; drop --no-baseline");
    g_autoptr(Scenario) scenario = scenario_new(&options.request, error);
    g_autoptr(Batch) batch =
        scenario && job_check(scenario, error) ? study_open(&options, &launcher, "profile", error) : NULL;
    if (batch && scenario->faults->len)
        fputs("Warning: the battery takes the place of the scenario's own faults.\n", stderr);
    if (!batch || !profile_run(&options.request, &profile, batch, options.out, error) ||
        !study_check_runs(batch, error))
        return 0;
    g_autofree char *path = g_build_filename(options.out, "profile.csv", NULL);
    if (report_write(options.out, error) && profile_print(path, error))
        printf("\nResults are in %s: report.html, profile.csv, and each run in runs/.\n", options.out);
    return 0;
}

const Command profile_command = {"profile", RUN_ARGUMENTS,
                                 "Try a standard battery of faults on a program, and tabulate the harm",
                                 "  faultline profile -n 8 -- ./train\n"
                                 "  faultline profile -n 13 --rank 5 -- serve-classifier --duration 3s\n",
                                 run};
