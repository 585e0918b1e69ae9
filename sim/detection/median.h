/* Statistics that a few wild values do not move. */
#pragma once

/* The lower of the two middle values, so that half of them may be too high. It passes over NAN, and is NAN if
 * nothing is left. */
double median_of(const double *values, int count);
