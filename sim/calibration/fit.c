#include "sim/calibration/fit.h"

#include "sim/calibration/predict.h"
#include "sim/calibration/surrogate.h"

#include <math.h>
#include <string.h>

#define NUDGE 0.2        /* how far a cost is moved to find its share */
#define WIDEST_RANGE 7.0 /* no cost moves further from its usual value than e to this power */
#define LEAST_SHARE 0.03 /* a cost with less in every point is not called fitted */
#define WORTHWHILE_GAIN 1.0

enum { MOST_THRESHOLDS = 8, FIRST_PASSES = 2, MOST_PASSES = 3, STEPS_A_PASS = 3, THRESHOLD_REACH = 2 };

typedef struct {
    double costs[MOST_COSTS];
    int choices[MOST_THRESHOLDS];
    bool (*differs_for)(Shape shape); /* from the current trial; NULL if for every shape */
    double *misses;
} Trial;

typedef struct {
    const FitRequest *request;
    const Settings *settings;
    const Dial *dials[MOST_COSTS];
    const Threshold *thresholds[MOST_THRESHOLDS]; /* the request's rules come last */
    int n_thresholds;
    bool was_felt[MOST_THRESHOLDS];
    double *measured_s;
    Surrogate surrogate;
    Trial current;
} Fit;

static void clear_trial(void *trial)
{
    g_free(((Trial *)trial)->misses);
}

static GArray *trials_new(void)
{
    GArray *trials = g_array_new(false, false, sizeof(Trial));
    g_array_set_clear_func(trials, clear_trial);
    return trials;
}

static Trial *trials_add(GArray *trials, const Fit *fit, bool (*differs_for)(Shape shape))
{
    Trial trial = fit->current;
    trial.differs_for = differs_for;
    trial.misses = g_memdup2(trial.misses, fit->surrogate.n_points * sizeof(double));
    g_array_append_val(trials, trial);
    return &g_array_index(trials, Trial, trials->len - 1);
}

static void adopt(Fit *fit, const Trial *trial)
{
    double *misses = fit->current.misses;
    fit->current = *trial;
    fit->current.misses = memcpy(misses, trial->misses, fit->surrogate.n_points * sizeof(double));
}

static GStrv settings_of(const Fit *fit, const Trial *trial)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    settings_add_to(fit->settings, builder);
    for (size_t j = 0; j < fit->surrogate.n_costs; j++) {
        g_autofree char *value = dial_format(fit->dials[j], trial->costs[j]);
        g_autofree char *setting = g_strconcat(fit->dials[j]->key, "=", value, NULL);
        g_strv_builder_add(builder, setting);
    }
    for (int k = 0; k < fit->n_thresholds; k++) {
        g_autofree char *setting =
            g_strconcat(fit->thresholds[k]->key, "=", fit->thresholds[k]->values[trial->choices[k]], NULL);
        g_strv_builder_add(builder, setting);
    }
    return g_strv_builder_end(builder);
}

static bool simulate(const Fit *fit, GArray *trials, GError **error)
{
    size_t n_points = fit->surrogate.n_points;
    g_autofree Prediction *predictions = g_new(Prediction, trials->len + 1);
    g_autofree double *times_s = g_new0(double, trials->len *n_points + 1);
    for (guint t = 0; t < trials->len; t++) {
        const Trial *trial = &g_array_index(trials, Trial, t);
        predictions[t] = (Prediction){NULL, settings_of(fit, trial), fit->request->series,
                                      &times_s[t * n_points], trial->differs_for};
    }
    bool has_run = predict(predictions, (int)trials->len, error);
    for (guint t = 0; t < trials->len; t++) {
        g_strfreev(predictions[t].settings);
        for (size_t i = 0; i < n_points; i++)
            if (predictions[t].times_s[i] > 0)
                g_array_index(trials, Trial, t).misses[i] =
                    log(predictions[t].times_s[i] / fit->measured_s[i]);
    }
    return has_run;
}

static double loss_of(const Fit *fit, const Trial *trial)
{
    return surrogate_loss(&fit->surrogate, trial->costs, trial->misses);
}

/* Shares can add up to over 1 where several paths are nearly critical. */
static bool take_shares(Fit *fit, GError **error)
{
    Surrogate *surrogate = &fit->surrogate;
    g_autoptr(GArray) trials = trials_new();
    for (size_t j = 0; j < surrogate->n_costs; j++) {
        trials_add(trials, fit, fit->dials[j]->matters_to)->costs[j] += NUDGE;
        surrogate->anchor[j] = fit->current.costs[j];
    }
    if (!simulate(fit, trials, error))
        return false;
    for (size_t i = 0; i < surrogate->n_points; i++) {
        double *shares = &surrogate->shares[i * surrogate->n_costs], sum = 0;
        for (size_t j = 0; j < surrogate->n_costs; j++) {
            double growth = expm1(g_array_index(trials, Trial, j).misses[i] - fit->current.misses[i]);
            shares[j] = CLAMP(growth / expm1(NUDGE), 0, 1);
            sum += fit->dials[j]->kind == KNOB_FACTOR ? 0 : shares[j];
        }
        for (size_t j = 0; j < surrogate->n_costs; j++)
            shares[j] /= fmax(sum, 1);
    }
    return true;
}

/* Tries the surrogate's step and a shorter one, and stops when neither helps. */
static bool descend(Fit *fit, GError **error)
{
    for (int step = 0; step < STEPS_A_PASS; step++) {
        g_autoptr(GArray) trials = trials_new();
        double best[MOST_COSTS], loss = loss_of(fit, &fit->current);
        if (surrogate_solve(&fit->surrogate, fit->current.costs, fit->current.misses, best) >
            loss - WORTHWHILE_GAIN)
            break;
        for (int divisor = 1; divisor <= 3; divisor += 2) {
            Trial *trial = trials_add(trials, fit, NULL);
            for (size_t j = 0; j < fit->surrogate.n_costs; j++)
                trial->costs[j] += (best[j] - trial->costs[j]) / divisor;
        }
        if (!simulate(fit, trials, error))
            return false;
        const Trial *tried = &g_array_index(trials, Trial, 0);
        const Trial *better = &tried[loss_of(fit, &tried[1]) < loss_of(fit, &tried[0])];
        if (loss_of(fit, better) >= loss)
            break;
        adopt(fit, better);
    }
    return true;
}

/* Each value is judged by the loss that would remain once the costs had adjusted to it. */
static bool move_threshold(Fit *fit, int k, int reach, GError **error)
{
    const Threshold *threshold = fit->thresholds[k];
    g_autoptr(GArray) trials = trials_new();
    for (int choice = 0; threshold->values[choice]; choice++)
        if (choice != fit->current.choices[k] && abs(choice - fit->current.choices[k]) <= reach)
            trials_add(trials, fit, threshold->matters_to)->choices[k] = choice;
    if (!simulate(fit, trials, error))
        return false;
    double best[MOST_COSTS];
    double least =
        surrogate_solve(&fit->surrogate, fit->current.costs, fit->current.misses, best) - WORTHWHILE_GAIN;
    for (guint t = 0; t < trials->len; t++) {
        const Trial *trial = &g_array_index(trials, Trial, t);
        fit->was_felt[k] |= fabs(loss_of(fit, trial) - loss_of(fit, &fit->current)) > WORTHWHILE_GAIN;
        double loss = surrogate_solve(&fit->surrogate, trial->costs, trial->misses, best);
        if (loss < least) {
            least = loss;
            adopt(fit, trial);
        }
    }
    return true;
}

static bool start_from(Fit *fit, const Trial *start, GError **error)
{
    g_autoptr(GArray) trials = trials_new();
    adopt(fit, start);
    trials_add(trials, fit, NULL);
    if (!simulate(fit, trials, error))
        return false;
    adopt(fit, &g_array_index(trials, Trial, 0));
    for (int pass = 0; pass < (fit->request->is_rough ? 1 : FIRST_PASSES); pass++)
        if (!take_shares(fit, error) || !descend(fit, error))
            return false;
    return true;
}

/* Different rules run different algorithms, so each set gets first passes of its own. */
static bool choose_rules(Fit *fit, int k, GError **error)
{
    g_autoptr(GArray) trials = trials_new();
    trials_add(trials, fit, NULL);
    guint best = 1;
    for (int choice = 0; choice == 0 || (k < fit->n_thresholds && fit->thresholds[k]->values[choice]);
         choice++) {
        g_array_index(trials, Trial, 0).choices[k] = choice;
        if (!start_from(fit, &g_array_index(trials, Trial, 0), error))
            return false;
        double loss = loss_of(fit, trials_add(trials, fit, NULL)),
               least = loss_of(fit, &g_array_index(trials, Trial, best));
        fit->was_felt[k] |= fabs(loss - least) > WORTHWHILE_GAIN;
        best = loss < least - WORTHWHILE_GAIN ? trials->len - 1 : best;
    }
    adopt(fit, &g_array_index(trials, Trial, best));
    return true;
}

static bool search(Fit *fit, int n_ordered, GError **error)
{
    if (!choose_rules(fit, n_ordered, error))
        return false;
    for (int pass = 0; pass < MOST_PASSES && !fit->request->is_rough; pass++) {
        double before = loss_of(fit, &fit->current);
        if (!take_shares(fit, error))
            return false;
        for (int k = 0; k < n_ordered && pass < MOST_PASSES - 1; k++)
            if (!move_threshold(fit, k, pass ? 1 : THRESHOLD_REACH, error))
                return false;
        if (!descend(fit, error))
            return false;
        if (fabs(loss_of(fit, &fit->current) - before) < 0.02 * before)
            break;
    }
    return true;
}

static void add_dial(Fit *fit, const Dial *dial)
{
    if (settings_is_given(fit->settings, dial->key))
        return;
    double usual = dial_cost(dial, dial_usual(dial, fit->request->link_bytes_per_s));
    double least = dial->kind >= KNOB_FACTOR ? 0 : usual - WIDEST_RANGE;
    if (dial->kind == KNOB_LINK_RATE)
        least = dial_cost(dial, fit->request->link_bytes_per_s);
    size_t j = fit->surrogate.n_costs++;
    fit->dials[j] = dial;
    fit->surrogate.priors[j] = (Prior){usual, dial->is_well_known ? 0.3 : 1, least,
                                       usual + (dial->kind >= KNOB_FACTOR ? 3 : WIDEST_RANGE)};
    fit->current.costs[j] = usual;
}

static void add_threshold(Fit *fit, const Threshold *threshold)
{
    if (!threshold || settings_is_given(fit->settings, threshold->key))
        return;
    fit->current.choices[fit->n_thresholds] = threshold->usual;
    fit->thresholds[fit->n_thresholds++] = threshold;
}

static void put_results(const Fit *fit, Settings *settings)
{
    const Surrogate *surrogate = &fit->surrogate;
    for (size_t j = 0; j < surrogate->n_costs; j++) {
        double share = 0;
        for (size_t i = 0; i < surrogate->n_points; i++)
            share = fmax(share, surrogate->shares[i * surrogate->n_costs + j]);
        bool has_moved = fabs(fit->current.costs[j] - surrogate->priors[j].usual) > NUDGE;
        g_autofree char *value = dial_format(fit->dials[j], fit->current.costs[j]);
        settings_put(settings, fit->dials[j]->key, value,
                     share >= LEAST_SHARE || has_moved ? ORIGIN_FITTED : ORIGIN_ASSUMED, NULL);
    }
    for (int k = 0; k < fit->n_thresholds; k++)
        settings_put(settings, fit->thresholds[k]->key, fit->thresholds[k]->values[fit->current.choices[k]],
                     fit->was_felt[k] ? ORIGIN_FITTED : ORIGIN_ASSUMED, NULL);
}

bool fit_library(const FitRequest *request, Settings *settings, double *loss, GError **error)
{
    size_t n_points = count_points(request->series), next = 0;
    g_autofree double *measured_s = g_new(double, n_points);
    g_autofree double *misses = g_new0(double, n_points);
    g_autofree double *shares = g_new0(double, n_points *MOST_COSTS);
    for (guint i = 0; i < request->series->len; i++)
        for (guint j = 0; j < ((TimingSeries *)request->series->pdata[i])->points->len; j++)
            measured_s[next++] = series_point(request->series->pdata[i], j)->measured_s;
    Fit fit = {request, settings, .measured_s = measured_s, .surrogate = {n_points, .shares = shares},
               .current.misses = misses};
    for (const Dial *dial = dials_of(request->library); dial->key; dial++)
        add_dial(&fit, dial);
    for (const Threshold *threshold = thresholds_of(request->library); threshold->key; threshold++)
        add_threshold(&fit, threshold);
    int n_ordered = fit.n_thresholds;
    add_threshold(&fit, request->rules);
    if (!search(&fit, n_ordered, error))
        return false;
    put_results(&fit, settings);
    *loss = loss_of(&fit, &fit.current);
    return true;
}
