#include "sim/base/random.h"
#include "sim/detection/change_points.h"
#include "sim/detection/excess.h"
#include "sim/detection/iterations.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#define NOISE 0.03
enum { LENGTH = 100, ONSET = 40, SEEDS = 50 };

Test(detection, iterations_survive_set_up_and_odd_calls)
{
    for (guint period = 1; period <= 7; period++) {
        Iterations iterations = {0};
        for (int i = 0; i < 6; i++)
            iterations_note(&iterations, 99);
        int n_late_ends = 0;
        for (int step = 0; step < 300; step++) {
            for (guint call = 0; call < period; call++)
                n_late_ends += iterations_note(&iterations, call) && step >= 100;
            if (step % 50 == 49)
                n_late_ends += iterations_note(&iterations, 77) && step >= 100;
        }
        cr_assert_eq(iterations.period, period);
        cr_assert_eq(n_late_ends, 200, "period %u: %d", period, n_late_ends);
        iterations_clear(&iterations);
    }
}

/* Returns how many changes are reported. */
static int find_changes(ChangeMethod method, int seed, double slowdown, int slow_until, Change *last)
{
    gsl_rng *random = random_stream_new(seed, "test", 0);
    g_autoptr(ChangeDetector) detector = change_detector_new(method);
    int count = 0;
    for (int i = 0; i < LENGTH; i++) {
        Change change;
        double time_s = exp(gsl_ran_gaussian(random, NOISE)) * (i >= ONSET && i < slow_until ? slowdown : 1);
        if (change_detector_add(detector, time_s, &change)) {
            *last = change;
            count++;
        }
    }
    gsl_rng_free(random);
    return count;
}

Test(detection, verified_bocd_finds_a_step_and_nothing_else)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        Change change;
        cr_assert_eq(find_changes(CHANGES_BY_VERIFIED_BOCD, seed, 1, LENGTH, &change), 0);
        cr_assert_eq(find_changes(CHANGES_BY_VERIFIED_BOCD, seed, 1.3, LENGTH, &change), 1, "seed %d", seed);
        cr_assert_leq(abs(change.first - ONSET), 1);
        cr_assert_float_eq(change.after_s / change.before_s, 1.3, 0.1);
    }
}

Test(detection, only_verification_passes_over_one_long_iteration)
{
    Change change;
    cr_assert_gt(find_changes(CHANGES_BY_WINDOW, 1, 2, ONSET + 1, &change), 0);
    cr_assert_gt(find_changes(CHANGES_BY_BOCD, 1, 2, ONSET + 1, &change), 0);
    cr_assert_eq(find_changes(CHANGES_BY_VERIFIED_BOCD, 1, 2, ONSET + 1, &change), 0);
}

Test(detection, an_excess_is_found_where_it_was_planted)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        gsl_rng *random = random_stream_new(seed, "test", 1);
        double log_ratios[LENGTH], weights[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            log_ratios[i] = i == 5 ? 3 : gsl_ran_gaussian(random, NOISE);
            weights[i] = 1;
        }
        Excess excess;
        cr_assert_not(excess_find(log_ratios, weights, LENGTH, NOISE, &excess));
        for (int i = ONSET; i < ONSET + 20; i++)
            log_ratios[i] += log(1.15);
        cr_assert(excess_find(log_ratios, weights, LENGTH, NOISE, &excess));
        cr_assert_leq(abs(excess.first - ONSET), 2);
        cr_assert_float_eq(excess.ratio, 1.15, 0.04);
        gsl_rng_free(random);
    }
}
