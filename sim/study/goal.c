#include "sim/study/goal.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/summary.h"
#include "sim/job/verdict.h"
#include "sim/study/measure.h"

#include <math.h>
#include <string.h>

#define UNFINISHED "unfinished"

enum { HORIZON_IN_HEALTHY_RUNS = 100 };

static bool is_better_when_higher(const char *name)
{
    return g_str_equal(name, "availability") || g_str_equal(name, "goodput") || g_str_equal(name, "steps") ||
           strstr(name, "accuracy") || strstr(name, "_per_");
}

bool goal_parse(const char *text, Goal *goal, GError **error)
{
    goal->target = NAN;
    if (g_str_equal(text, UNFINISHED) || g_strv_contains(verdict_names, text)) {
        goal->verdict = g_strdup(text);
        return true;
    }
    bool is_directed = g_str_has_prefix(text, "max:") || g_str_has_prefix(text, "min:");
    const char *name = is_directed ? text + strlen("max:") : text;
    const char *comparison = strpbrk(name, "<>");
    goal->measure = g_strstrip(g_strndup(name, strcspn(name, "<>")));
    bool wants_less = comparison    ? *comparison == '<'
                      : is_directed ? g_str_has_prefix(text, "min:")
                                    : is_better_when_higher(goal->measure);
    goal->direction = wants_less ? -1 : 1;
    if (comparison && !(number_parse(comparison + 1, &goal->target) && isfinite(goal->target)))
        return error_bad_input(error, "--goal %s: a plain number must follow '%c', as in 'slowdown>2'", text,
                               *comparison);
    return true;
}

void goal_clear(Goal *goal)
{
    g_free(goal->verdict);
    g_free(goal->measure);
}

static bool refuse_measure(const Goal *goal, json_t *healthy, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)verdict_names);
    g_strv_builder_add(builder, UNFINISHED);
    const char *name;
    json_t *value;
    json_object_foreach(healthy, name, value)
    {
        g_strv_builder_add(builder, name);
    }
    json_object_foreach(json_object_get(healthy, "metrics"), name, value)
    {
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) known = g_strv_builder_end(builder);
    return error_unknown(error, "goal", goal->measure, (const char *const *)known);
}

bool goal_calibrate(Goal *goal, const json_t *healthy, double horizon_s, GError **error)
{
    if (!summary_is_finished(healthy))
        return error_bad_input(error, "the job does not reach its end even without faults (%s): %s",
                               summary_string(healthy, "ending"), summary_string(healthy, "reason"));
    goal->horizon_s =
        isnan(horizon_s) ? HORIZON_IN_HEALTHY_RUNS * summary_figure(healthy, "time_s") : horizon_s;
    if (goal->verdict || measure_of(healthy, goal->measure, goal->horizon_s, &goal->healthy))
        return true;
    goal->healthy = g_str_equal(goal->measure, "slowdown");
    return json_is_null(json_object_get(healthy, goal->measure)) ||
           refuse_measure(goal, (json_t *)healthy, error);
}

bool goal_is_definite(const Goal *goal)
{
    return goal->verdict || !isnan(goal->target);
}

Score goal_score(const Goal *goal, const json_t *summary)
{
    Score score = {.is_spoilt = !measure_is_valid(summary), .value = NAN};
    if (goal->verdict) {
        const char *verdict = summary_string(summary, "verdict");
        bool has_failed = !summary_is_finished(summary);
        score.is_reached = g_str_equal(goal->verdict, UNFINISHED) ? has_failed && !score.is_spoilt
                                                                  : g_str_equal(goal->verdict, verdict);
        score.is_spoilt =
            !score.is_reached &&
            (has_failed || (g_str_equal(goal->verdict, "wrong-result") && g_str_equal(verdict, "diverged")));
        score.harm = score.is_reached ? INFINITY : fmax(0, summary_figure(summary, "slowdown") - 1);
    } else if (measure_of(summary, goal->measure, goal->horizon_s, &score.value)) {
        score.harm = isnan(score.value) ? INFINITY : fmax(0, goal->direction * (score.value - goal->healthy));
        score.is_reached = !isnan(goal->target) && !(goal->direction * (score.value - goal->target) <= 0);
    }
    return score;
}
