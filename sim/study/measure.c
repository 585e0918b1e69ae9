#include "sim/study/measure.h"

#include "sim/job/summary.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

bool measure_is_valid(const json_t *summary)
{
    return !g_strv_contains((const char *const[]){"refused", "simulator-failed", "interrupted", NULL},
                            summary_string(summary, "ending"));
}

static double figure_up_to_horizon(const json_t *summary, const char *name, double horizon_s)
{
    double time_s = summary_figure(summary, "time_s");
    /* A job found hung after the horizon did its work long before. Any other ran on past it. */
    double scale = time_s > horizon_s && !g_str_equal(summary_string(summary, "ending"), "hung")
                       ? 1
                       : time_s / horizon_s;
    if (g_str_equal(name, "time_s"))
        return horizon_s;
    if (g_str_equal(name, "slowdown"))
        return horizon_s / summary_figure(summary, "baseline_time_s");
    if (g_str_equal(name, "recovery_time_s"))
        return fmax(0, horizon_s - time_s + summary_figure(summary, "down_s"));
    bool counts_requests = json_object_get(json_object_get(summary, "metrics"), "offered_requests") != NULL;
    double figure = summary_figure(summary, name);
    if (g_str_equal(name, "goodput") || (g_str_equal(name, "availability") && !counts_requests))
        return figure * scale > 1 ? 1 : figure * scale;
    return g_str_has_suffix(name, "_per_s") ? figure * scale : figure;
}

bool measure_of(const json_t *summary, const char *name, double horizon_s, double *value)
{
    if (!measure_is_valid(summary))
        return false;
    *value = summary_is_finished(summary) ? summary_figure(summary, name)
                                          : figure_up_to_horizon(summary, name, horizon_s);
    if (!isnan(*value))
        return true;
    const json_t *metric = json_object_get(json_object_get(summary, "metrics"), name);
    *value = summary_metric_value(metric);
    return metric != NULL;
}

Estimate measure_estimate(const double *values, int n_values)
{
    double mean = gsl_stats_mean(values, 1, (size_t)n_values);
    if (n_values < 2)
        return (Estimate){mean, NAN, NAN};
    double margin = gsl_cdf_tdist_Pinv(0.975, n_values - 1) *
                    gsl_stats_sd_m(values, 1, (size_t)n_values, mean) / sqrt(n_values);
    return (Estimate){mean, mean - margin, mean + margin};
}
