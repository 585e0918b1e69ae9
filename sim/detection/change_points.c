/* BOCD (Adams and MacKay, 2007) on the logarithm of the iteration's time, with a normal-gamma prior.
 * The thresholds are FALCON's (Wu et al., 2024).
 * Omits: all but the likeliest run lengths, which keeps the cost of an iteration constant. */
#include "sim/detection/change_points.h"

#include "sim/detection/median.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define HAZARD 0.004
#define CERTAINTY 0.9
#define LEAST_CHANGE 1.1
#define PRIOR_NOISE 0.02
#define PRIOR_KAPPA 0.01
#define PRIOR_ALPHA 2.0
enum { MOST_RUNS = 32, WINDOW = 10, LEAST_BEFORE = 3, MOST_BEFORE = 20, VERIFIED_AFTER = 4, NONE = -1 };

const char *const change_method_names[] = {"window", "bocd", "verified-bocd", NULL};

/* The belief that the last change came just before iteration `first`. */
typedef struct {
    int first;
    double probability, mean, kappa, alpha, beta;
} Run;

struct ChangeDetector {
    ChangeMethod method;
    GArray *times_s;
    Run runs[MOST_RUNS + 1];
    int n_runs;
    int flagged; /* the latest change that BOCD believes in */
    int pending; /* one that awaits verification */
    int settled; /* the latest that was reported */
};

ChangeDetector *change_detector_new(ChangeMethod method)
{
    ChangeDetector *detector = g_new(ChangeDetector, 1);
    *detector = (ChangeDetector){method, g_array_new(false, false, sizeof(double)), .pending = NONE};
    return detector;
}

void change_detector_free(ChangeDetector *detector)
{
    g_array_unref(detector->times_s);
    g_free(detector);
}

static void observe(Run *run, double value)
{
    double scale = sqrt(run->beta * (run->kappa + 1) / (run->alpha * run->kappa)), error = value - run->mean;
    run->probability *= gsl_ran_tdist_pdf(error / scale, 2 * run->alpha) / scale;
    run->beta += run->kappa * error * error / (2 * (run->kappa + 1));
    run->mean += error / (run->kappa + 1);
    run->kappa += 1;
    run->alpha += 0.5;
}

static void update_runs(ChangeDetector *detector, int index)
{
    const double *times_s = (const double *)(void *)detector->times_s->data;
    Run *runs = detector->runs;
    runs[detector->n_runs++] =
        (Run){index,       HAZARD / (1 - HAZARD), log(times_s[MAX(index - 1, 0)]),
              PRIOR_KAPPA, PRIOR_ALPHA,           PRIOR_ALPHA * PRIOR_NOISE * PRIOR_NOISE};
    double total = 0;
    int least = 0;
    for (int i = 0; i < detector->n_runs; i++) {
        observe(&runs[i], log(times_s[index]));
        total += runs[i].probability;
        least = runs[i].probability < runs[least].probability ? i : least;
    }
    for (int i = 0; i < detector->n_runs; i++)
        runs[i].probability /= total;
    if (detector->n_runs > MOST_RUNS)
        runs[least] = runs[--detector->n_runs];
}

/* The likeliest change since the last one, if it is all but certain that there was one. */
static int flag_change(ChangeDetector *detector)
{
    const Run *best = NULL;
    double probability = 0;
    for (const Run *run = detector->runs; run < detector->runs + detector->n_runs; run++) {
        if (run->first <= detector->flagged)
            continue;
        probability += run->probability;
        best = !best || run->probability > best->probability ? run : best;
    }
    if (!best || probability <= CERTAINTY)
        return NONE;
    detector->flagged = best->first;
    return best->first;
}

static Change measure(const ChangeDetector *detector, int first, int most_before)
{
    const double *times_s = (const double *)(void *)detector->times_s->data;
    int n_before = MIN(first - detector->settled, most_before);
    return (Change){first, median_of(times_s + first - n_before, n_before),
                    median_of(times_s + first, (int)detector->times_s->len - first)};
}

static bool is_large(const ChangeDetector *detector, const Change *change)
{
    return change->first - detector->settled >= LEAST_BEFORE &&
           fabs(log(change->after_s / change->before_s)) >= log(LEAST_CHANGE);
}

static bool find_change(ChangeDetector *detector, int index, Change *change)
{
    if (detector->method == CHANGES_BY_WINDOW) {
        *change = measure(detector, index, WINDOW);
        return is_large(detector, change);
    }
    update_runs(detector, index);
    if (detector->pending == NONE)
        detector->pending = flag_change(detector);
    bool verifies = detector->method == CHANGES_BY_VERIFIED_BOCD;
    if (detector->pending == NONE || (verifies && index + 1 - detector->pending < VERIFIED_AFTER))
        return false;
    *change = measure(detector, detector->pending, MOST_BEFORE);
    detector->pending = NONE;
    return !verifies || is_large(detector, change);
}

bool change_detector_add(ChangeDetector *detector, double iteration_s, Change *change)
{
    double time_s = CLAMP(iteration_s, 1e-12, 1e12);
    g_array_append_val(detector->times_s, time_s);
    if (!find_change(detector, (int)detector->times_s->len - 1, change))
        return false;
    detector->settled = change->first;
    return true;
}
