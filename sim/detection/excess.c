/* Page's cumulative sum picks the stretch, which must then be both large and beyond chance. */
#include "sim/detection/excess.h"

#include "sim/detection/median.h"

#include <math.h>

#define DRIFT 0.06
#define CEILING 0.3 /* keeps one long pause from outweighing a lasting slowdown */
#define LEAST_RATIO 1.09
#define LEAST_DEVIATIONS 6.0
enum { LEAST_WINDOWS = 3 };

static double capped(double log_ratio)
{
    return isnan(log_ratio) ? 0 : fmax(-CEILING, fmin(log_ratio, CEILING));
}

static bool find_stretch(const double *log_ratios, const double *weights, int count, Excess *excess)
{
    double sum = 0, best = 0;
    for (int i = 0, first = 0; i < count; i++) {
        sum += weights[i] * (capped(log_ratios[i]) - DRIFT);
        if (sum <= 0) {
            sum = 0;
            first = i + 1;
        } else if (sum > best) {
            best = sum;
            *excess = (Excess){first, i};
        }
    }
    return best > 0;
}

bool excess_find(const double *log_ratios, const double *weights, int count, double noise, Excess *excess)
{
    if (!find_stretch(log_ratios, weights, count, excess))
        return false;
    int length = excess->last - excess->first + 1, n_needed = count < LEAST_WINDOWS ? count : LEAST_WINDOWS;
    double typical = median_of(log_ratios + excess->first, length);
    excess->ratio = exp(typical);
    if (!(excess->ratio >= LEAST_RATIO))
        return false;
    /* A noisy start is not the onset of a large slowdown. */
    while (log_ratios[excess->first] < fmin(typical, CEILING) / 2)
        excess->first++;
    double sum = 0, weight = 0;
    for (int i = excess->first; i <= excess->last; i++) {
        sum += weights[i] * (isnan(log_ratios[i]) ? 0 : log_ratios[i]);
        weight += weights[i];
        excess->certain = i;
        if (i - excess->first + 1 >= n_needed &&
            fmin(sum / weight, typical) * sqrt(weight) >= LEAST_DEVIATIONS * noise)
            return true;
    }
    return false;
}
