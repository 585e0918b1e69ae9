#include "sim/study/threshold.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/summary.h"
#include "sim/study/range.h"

#include <math.h>
#include <string.h>

enum { MOST_BISECTIONS = 40 };

typedef struct {
    double share;
    Trial trial;
} Probe;

/* Numbers without a unit are whole if the scenario refuses one that is not. */
static ParamType type_of(const Trials *trials, const char *key, const char *text)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    static const ParamType types[] = {
        [QUANTITY_TIME] = PARAM_TIME, [QUANTITY_BYTES] = PARAM_BYTES, [QUANTITY_RATE] = PARAM_RATE};
    double from, to;
    if (!number_parse(ends[0], &from) || !number_parse(ends[1], &to)) {
        for (Quantity quantity = 0; quantity < G_N_ELEMENTS(types); quantity++)
            if (quantity_parse(quantity, ends[0], &from, NULL) &&
                quantity_parse(quantity, ends[1], &to, NULL))
                return types[quantity];
        return PARAM_TIME;
    }
    g_autofree char *setting =
        g_strconcat(key, "=", number_format(fmin(from, to) + fmin(0.5, fabs(to - from) / 2)).text, NULL);
    g_autoptr(Scenario) scenario =
        scenario_new_with(trials->request, NULL, (const char *const[]){setting, NULL}, NULL);
    return scenario ? PARAM_REAL : PARAM_INT;
}

static Probe probe(Trials *trials, const char *key, const Range *range, double share)
{
    g_autofree char *value = range_at(range, share);
    g_autofree char *setting = g_strconcat(key, "=", value, NULL);
    return (Probe){share, trials_run(trials, NULL, (const char *const[]){setting, NULL})};
}

static void note(json_t *finding, const Range *range, const Probe *end)
{
    g_autofree char *value = range_at(range, end->share);
    summary_set_string(finding, end->trial.score.is_reached ? "reached_at" : "not_reached_at", value);
}

bool threshold_find(Trials *trials, const char *setting, json_t *finding, Trial *edge)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    if (g_strv_length(pair) != 2 || !strstr(pair[1], ".."))
        return error_bad_input(&trials->error, "--threshold %s: expected dotted.key=from..to", setting);
    const char *key = pair[0];
    Range range;
    if (!range_parse(&(Param){key, type_of(trials, key, pair[1]), .min = -G_MAXINT}, pair[1], &range,
                     &trials->error)) {
        g_prefix_error(&trials->error, "--threshold %s: ", key);
        return false;
    }
    Probe from = probe(trials, key, &range, 0), to = probe(trials, key, &range, 1);
    bool is_between = from.trial.score.is_reached != to.trial.score.is_reached;
    /* Values are rounded, so the last bisections repeat runs, at no cost. */
    for (int i = 0;
         is_between && i < MOST_BISECTIONS && (int)trials->rows->len < trials->budget && !trials->error;
         i++) {
        Probe middle = probe(trials, key, &range, (from.share + to.share) / 2);
        *(middle.trial.score.is_reached == from.trial.score.is_reached ? &from : &to) = middle;
    }
    summary_set_string(finding, "key", key);
    note(finding, &range, &from);
    note(finding, &range, &to);
    *edge = from.trial.score.is_reached ? from.trial : to.trial;
    return is_between;
}
