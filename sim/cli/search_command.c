#include "sim/base/error.h"
#include "sim/cli/study_options.h"
#include "sim/job/summary.h"
#include "sim/study/search.h"
#include "sim/study/threshold.h"

#include <math.h>

typedef struct {
    RunOptions run;
    GStrv templates;
    char *goal, *threshold, *horizon;
    int budget, most_faults;
    gboolean is_random;
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    run_options_clear(&arguments->run);
    g_strfreev(arguments->templates);
    g_free(arguments->goal);
    g_free(arguments->threshold);
    g_free(arguments->horizon);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static bool parse(Arguments *arguments, Goal *goal, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"goal", 0, 0, G_OPTION_ARG_FILENAME, &arguments->goal,
         "A verdict, 'unfinished', or a figure or metric: NAME, min:NAME, 'NAME>2' (default: slowdown)",
         "GOAL"},
        {"try", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->templates,
         "A fault with open keys: mild..harsh, a|b|c, or parts such as leaf0:*", "'KIND key=value ...'"},
        {"budget", 0, 0, G_OPTION_ARG_INT, &arguments->budget, "The most runs (default: 200)", "N"},
        {"most-faults", 0, 0, G_OPTION_ARG_INT, &arguments->most_faults,
         "The most faults in the answer (default: 2)", "N"},
        {"random", 0, 0, G_OPTION_ARG_NONE, &arguments->is_random, "Sample at random, to compare with", NULL},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &arguments->threshold,
         "Find where one key reaches the goal (default goal: unfinished)", "dotted.key=a..b"},
        {"horizon", 0, 0, G_OPTION_ARG_FILENAME, &arguments->horizon,
         "The time up to which an unfinished job counts", "TIME"},
        {0}};
    if (!run_options_parse(&arguments->run, &search_command, entries, argc, argv, error))
        return false;
    if (!arguments->goal)
        arguments->goal = g_strdup(arguments->threshold ? "unfinished" : "slowdown");
    if (!goal_parse(arguments->goal, goal, error))
        return false;
    if (arguments->budget < 2 || arguments->most_faults < 1 || arguments->most_faults > LARGEST_GROUP)
        return error_bad_input(error, "--budget must be at least 2, and --most-faults from 1 to %d",
                               LARGEST_GROUP);
    if (arguments->run.job.no_baseline)
        return error_bad_input(error, "a search needs the healthy run; leave out --no-baseline");
    if (arguments->threshold && arguments->templates)
        return error_bad_input(error, "give either --threshold or --try, not both");
    if (arguments->threshold && !goal_is_definite(goal))
        return error_bad_input(error, "--threshold needs a verdict or a bound as its goal, such as '%s>2'",
                               goal->measure);
    return true;
}

static bool find_faults(Trials *trials, const Arguments *arguments, const Scenario *scenario,
                        double healthy_s, json_t *finding, Trial *best)
{
    g_auto(GStrv) templates =
        arguments->templates ? g_strdupv(arguments->templates) : space_default_templates(healthy_s);
    for (char **template = templates; !arguments->templates && *template; template ++)
        printf("Trying: %s\n", *template);
    fflush(stdout);
    g_autoptr(Space) space = space_new((const char *const *)templates, scenario, &trials->error);
    SearchOptions options = {arguments->most_faults, arguments->is_random, scenario->seed};
    return space && search_faults(trials, space, &options, finding, best);
}

static void print_finding(const json_t *finding, const Goal *goal, const char *folder)
{
    const char *goal_text = summary_string(finding, "goal"), *key = summary_string(finding, "key");
    const char *reached = summary_string(finding, "reached_at"),
               *not_reached = summary_string(finding, "not_reached_at");
    bool is_found = json_is_true(json_object_get(finding, "found"));
    printf("After %.0f runs: ", summary_figure(finding, "runs"));
    if (*key && is_found)
        printf("'%s' holds at %s=%s, and not at %s.\n", goal_text, key, reached, not_reached);
    else if (*key)
        printf("'%s' holds at %s of the range of %s, so no threshold was found.\n", goal_text,
               *reached ? "both ends" : "neither end", key);
    else if (is_found)
        printf("the smallest faults found for '%s' are\n", goal_text);
    else
        printf("no faults were found for '%s'. A larger --budget or other --try ranges may find some.\n",
               goal_text);
    const json_t *faults = json_object_get(finding, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        printf("  --fault '%s'\n", json_string_value(json_array_get(faults, i)));
    if (is_found) {
        const char *reason = summary_string(finding, "reason");
        printf("Verdict: %s%s%s.\n", summary_string(finding, "verdict"), *reason ? ": " : "", reason);
        if (goal->measure)
            printf("%s is %g, against %g without faults%s.\n", goal->measure,
                   summary_metric_value(json_object_get(finding, "value")), goal->healthy,
                   *reason ? ", counting up to the horizon" : "");
        printf("To see it: faultline run %s/minimal.yaml\n", folder);
    }
    printf("Every run is in %s/runs.csv.\n", folder);
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(Arguments) arguments = {.budget = 200, .most_faults = 2};
    g_auto(Goal) goal = {0};
    double horizon_s;
    if (!parse(&arguments, &goal, argc, argv, error) ||
        !study_read_horizon(arguments.horizon, &horizon_s, error))
        return 0;
    g_autoptr(Scenario) scenario = scenario_new(&arguments.run.request, error);
    g_autoptr(Batch) batch =
        scenario && job_check(scenario, error) ? study_open(&arguments.run, NULL, "search", error) : NULL;
    if (!batch)
        return 0;
    g_autoptr(GArray) rows = run_rows_new();
    Trials trials = {&arguments.run.request, batch, &goal, rows, study_show_progress, arguments.budget};
    g_autoptr(json_t) finding = json_pack("{si}", "format", 1);
    summary_set_string(finding, "goal", arguments.goal);
    Trial best;
    double healthy_s = trials_begin(&trials, scenario, horizon_s);
    bool is_found =
        !trials.error &&
        (arguments.threshold ? threshold_find(&trials, arguments.threshold, finding, &best)
                             : find_faults(&trials, &arguments, scenario, healthy_s, finding, &best));
    study_show_progress(0, 0);
    if (trials.error)
        g_propagate_error(error, trials.error);
    else if (study_check_runs(batch, error) &&
             trials_write(&trials, arguments.run.out, finding, is_found ? &best : NULL, error))
        print_finding(finding, &goal, arguments.run.out);
    return !is_found;
}

const Command search_command = {
    "search", RUN_ARGUMENTS, "Find the smallest faults that do the most harm, or a threshold",
    "  faultline search -n 16 -- ./train\n"
    "  faultline search job.yaml --goal aborted --try 'link-down link=* at=0s..10s for=10ms..30s'\n"
    "  faultline search outage.yaml --threshold faults.0.for=1s..60s\n\n"
    "Exit status: 0 found, 1 not found, 2 bad input, 3 the simulator failed.\n",
    run};
