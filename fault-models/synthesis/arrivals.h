/* The random times of a fault that recurs. */
#pragma once

#include "fault-models/synthesis/synthesis.h"

#include <gsl/gsl_rng.h>

/* The time from the start or from an arrival to the next, for a process whose `mtbf` is `mean_s`. */
double arrivals_draw_gap_s(const Synthesis *synthesis, double mean_s, gsl_rng *random);

/* The time to the first arrival. Bursts start in their steady state; a Weibull clock starts new. */
double arrivals_draw_first_s(const Synthesis *synthesis, double mean_s, gsl_rng *random);

double arrivals_draw_length_s(const Synthesis *synthesis, double mean_s, gsl_rng *random);
