/* Finds the stretch in which one rank takes longer than it should. */
#pragma once

#include <stdbool.h>

typedef struct {
    int first, last; /* windows */
    int certain;     /* the window by which it was beyond chance */
    double ratio;
} Excess;

/* `log_ratios` are of the time taken to the time expected, and may be NAN. `weights` are the iterations in
 * each window, and `noise` is the standard deviation of one iteration's log ratio. */
bool excess_find(const double *log_ratios, const double *weights, int count, double noise, Excess *excess);
