#include "sim/job/verdict.h"

#include "sim/base/csv.h"
#include "sim/base/digest.h"
#include "sim/job/steps.h"
#include "sim/job/summary.h"

#include <math.h>

static const double slowed_above = 1.01;

const char *const verdict_names[] = {"baseline-failed",  "hung",         "crashed",    "aborted",
                                     "diverged",         "wrong-result", "recovered",  "completed",
                                     "not-injected",     "slowed",       "unaffected", "refused",
                                     "simulator-failed", "interrupted",  NULL};

/* The name of a metric that is not finite, though it is in `twin` if that is given. */
static const char *diverged_metric(const json_t *summary, const json_t *twin)
{
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(summary, "metrics"), name, value)
    {
        const json_t *healthy = json_object_get(json_object_get(twin, "metrics"), name);
        if (!isfinite(summary_metric_value(value)) && (!healthy || isfinite(summary_metric_value(healthy))))
            return name;
    }
    return NULL;
}

static bool results_differ(const json_t *summary, const json_t *twin)
{
    return !json_equal(json_object_get(summary, "metrics"), json_object_get(twin, "metrics")) ||
           digests_differ(summary_string(summary, "result_digest"), summary_string(twin, "result_digest"));
}

static bool has_recovered(const json_t *summary)
{
    return summary_figure(summary, "retries") > 0 || summary_figure(summary, "reroutes") > 0 ||
           summary_figure(summary, "attempts") > 1 || summary_figure(summary, "shrinks") > 0;
}

static const char *decide(const json_t *summary, const json_t *twin)
{
    if (twin && !summary_is_finished(twin))
        return "baseline-failed";
    if (!summary_is_finished(summary))
        return summary_string(summary, "ending");
    if (twin && diverged_metric(summary, twin))
        return "diverged";
    if (twin && summary_figure(summary, "corrupted") > 0 && results_differ(summary, twin))
        return "wrong-result";
    if (has_recovered(summary))
        return "recovered";
    if (!twin)
        return "completed";
    if (summary_figure(summary, "fault_hits") == 0)
        return "not-injected";
    return summary_figure(summary, "time_s") > slowed_above * summary_figure(twin, "time_s") ? "slowed"
                                                                                             : "unaffected";
}

/* When the twin had done `n_steps`, or the most short of that which it reported. */
static double healthy_time_of_steps_s(const char *twin_folder, double n_steps)
{
    g_autofree char *path = g_build_filename(twin_folder, "throughput.csv", NULL);
    g_autoptr(CsvTable) table = csv_table_read(path, NULL);
    if (!table || !table->n_rows || isnan(n_steps))
        return NAN;
    Steps steps;
    steps_init(&steps);
    steps_start_attempt(&steps, 0);
    double time_s = 0;
    for (int row = 0; row < table->n_rows; row++) {
        StepEnd end = {csv_table_number(table, row, "time_s"), (int)csv_table_number(table, row, "step")};
        steps_end(&steps, &end, &(StepRate){0});
        if (row > 0 && steps_count(&steps) > n_steps)
            break;
        time_s = steps_count(&steps) > n_steps ? 0 : end.time_s;
    }
    steps_clear(&steps);
    return time_s;
}

static double share_outside_checkpoints(const json_t *healthy)
{
    return 1 - fmax(0, summary_figure(healthy, "checkpoint_s") / summary_figure(healthy, "time_s"));
}

static void compare(json_t *summary, const json_t *twin, const char *twin_folder)
{
    json_object_set(summary, "baseline_metrics", json_object_get(twin, "metrics"));
    json_object_set(summary, "baseline_ending", json_object_get(twin, "ending"));
    if (!summary_is_finished(twin)) {
        summary_set_string(summary, "baseline_reason", summary_string(twin, "reason"));
        return;
    }
    double time_s = summary_figure(summary, "time_s"), healthy_s = summary_figure(twin, "time_s");
    bool is_finished = summary_is_finished(summary);
    double kept_s =
        is_finished ? healthy_s : healthy_time_of_steps_s(twin_folder, summary_figure(summary, "steps"));
    summary_set_figure(summary, "baseline_time_s", healthy_s);
    summary_set_figure(summary, "slowdown", is_finished ? time_s / healthy_s : NAN);
    summary_set_figure(summary, "goodput", kept_s * share_outside_checkpoints(twin) / time_s);
}

bool verdict_add(json_t *summary, const Scenario *scenario, const char *twin_folder, GError **error)
{
    g_autoptr(json_t) twin = twin_folder ? summary_read(twin_folder, error) : NULL;
    if (twin_folder && !twin)
        return false;
    if (twin)
        compare(summary, twin, twin_folder);
    else if (!scenario->faults->len && summary_is_finished(summary) &&
             summary_figure(summary, "attempts") == 1)
        summary_set_figure(summary, "goodput", share_outside_checkpoints(summary));
    if (!twin && diverged_metric(summary, NULL))
        summary_warn(summary, "the final value of '%s' is not finite", diverged_metric(summary, NULL));
    if (!twin && summary_figure(summary, "corrupted") > 0)
        summary_warn(summary, "corrupted data was delivered; without the healthy twin its effect is unknown");
    if (twin && summary_is_finished(summary) && summary_figure(summary, "corrupted") > 0 &&
        !results_differ(summary, twin))
        summary_warn(summary, "corrupted data was delivered; the final metrics and the last results of "
                              "collectives are the twin's, and nothing else was compared");
    summary_set_string(summary, "verdict", decide(summary, twin));
    return true;
}
