#include "sim/detection/median.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

double median_of(const double *values, int count)
{
    g_autofree double *known = g_new(double, count);
    int n_known = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[n_known++] = values[i];
    return n_known ? gsl_stats_select(known, 1, n_known, (n_known - 1) / 2) : NAN;
}
