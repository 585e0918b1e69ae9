#include "fault-models/synthesis/arrivals.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* An interrupted Poisson process is a renewal process: the wait takes `busy_s` of bursts, and a gap for each
 * burst that ends meanwhile. */
static double draw_across_bursts_s(const Synthesis *synthesis, double mean_s, gsl_rng *random)
{
    double busy_s = gsl_ran_exponential(random, mean_s);
    double n_expected = busy_s / synthesis->burst_length_s;
    double n_gaps = n_expected < 1e9 ? gsl_ran_poisson(random, n_expected) : n_expected;
    return busy_s + (n_gaps > 0 ? gsl_ran_gamma(random, n_gaps, synthesis->burst_gap_s) : 0);
}

double arrivals_draw_gap_s(const Synthesis *synthesis, double mean_s, gsl_rng *random)
{
    switch (synthesis->arrival) {
    case ARRIVAL_WEIBULL:
        return gsl_ran_weibull(random, mean_s / tgamma(1 + 1 / synthesis->shape), synthesis->shape);
    case ARRIVAL_BURSTS:
        return draw_across_bursts_s(synthesis, mean_s, random);
    default:
        return gsl_ran_exponential(random, mean_s);
    }
}

double arrivals_draw_first_s(const Synthesis *synthesis, double mean_s, gsl_rng *random)
{
    double calm_s = 0;
    if (synthesis->arrival == ARRIVAL_BURSTS &&
        gsl_ran_bernoulli(random,
                          synthesis->burst_gap_s / (synthesis->burst_gap_s + synthesis->burst_length_s)))
        calm_s = gsl_ran_exponential(random, synthesis->burst_gap_s);
    return calm_s + arrivals_draw_gap_s(synthesis, mean_s, random);
}

double arrivals_draw_length_s(const Synthesis *synthesis, double mean_s, gsl_rng *random)
{
    double sigma = isnan(synthesis->repair_sigma) ? 1 : synthesis->repair_sigma;
    switch (synthesis->repair) {
    case REPAIR_EXPONENTIAL:
        return gsl_ran_exponential(random, mean_s);
    case REPAIR_LOGNORMAL:
        return mean_s * gsl_ran_lognormal(random, -sigma * sigma / 2, sigma);
    default:
        return mean_s;
    }
}
