#include "sim/study/trials.h"

#include "sim/job/folder.h"
#include "sim/job/summary.h"

#include <math.h>

static int run_scenario(Trials *trials, const Scenario *scenario)
{
    int number = batch_add(trials->batch, scenario, &trials->error);
    return number >= 0 && batch_run(trials->batch, &trials->error) ? number : -1;
}

double trials_begin(Trials *trials, const Scenario *scenario, double horizon_s)
{
    Scenario healthy = job_healthy_twin(scenario);
    int number = run_scenario(trials, &healthy);
    if (number < 0 ||
        !goal_calibrate(trials->goal, batch_summary(trials->batch, number), horizon_s, &trials->error))
        return NAN;
    return summary_figure(batch_summary(trials->batch, number), "time_s");
}

Trial trials_run(Trials *trials, const char *const *faults, const char *const *settings)
{
    g_autoptr(Scenario) scenario =
        trials->error ? NULL : scenario_new_with(trials->request, faults, settings, &trials->error);
    int n_before = batch_count(trials->batch);
    int number = scenario ? run_scenario(trials, scenario) : -1;
    if (number < 0)
        return (Trial){{.value = NAN}, -1};
    if (number == n_before) {
        GStrv labels = g_new0(char *, 2);
        labels[0] = g_strjoinv("; ", (char **)(faults ? faults : settings));
        g_array_append_vals(trials->rows, &(RunRow){labels, number}, 1);
        trials->show_progress((int)trials->rows->len, MAX(trials->budget, (int)trials->rows->len));
    }
    return (Trial){goal_score(trials->goal, batch_summary(trials->batch, number)), number};
}

/* The run's own scenario names its profile by a path from its own folder. */
static bool write_minimal(const char *run_folder, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(run_folder, "scenario.yaml", NULL);
    g_autofree char *profile_path = g_build_filename(run_folder, JOB_PROFILE, NULL);
    g_autofree char *yaml = NULL;
    g_autofree char *profile = NULL;
    gsize length;
    if (g_file_get_contents(profile_path, &profile, &length, NULL) &&
        !folder_write_bytes(folder, JOB_PROFILE, profile, length, error))
        return false;
    return g_file_get_contents(path, &yaml, NULL, error) && folder_write(folder, "minimal.yaml", yaml, error);
}

bool trials_write(const Trials *trials, const char *folder, json_t *finding, const Trial *chosen,
                  GError **error)
{
    summary_set_figure(finding, "runs", trials->rows->len);
    summary_set_figure(finding, "horizon_s", trials->goal->horizon_s);
    json_object_set_new(finding, "found", json_boolean(chosen != NULL));
    g_autofree char *stale = g_build_filename(folder, "minimal.yaml", NULL);
    remove(stale);
    if (chosen) {
        const json_t *summary = batch_summary(trials->batch, chosen->number);
        summary_set_figure(finding, "run", chosen->number);
        summary_set_string(finding, "verdict", summary_string(summary, "verdict"));
        summary_set_string(finding, "reason", summary_string(summary, "reason"));
        if (trials->goal->measure)
            json_object_set_new(finding, "value", summary_metric_new(chosen->score.value));
    }
    return summary_write_as(folder, "search.json", finding, error) &&
           runs_table_write(folder, trials->batch, (const char *const[]){"tried", NULL}, trials->rows,
                            error) &&
           (!chosen || write_minimal(batch_folder(trials->batch, chosen->number), folder, error));
}
