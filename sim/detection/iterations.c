#include "sim/detection/iterations.h"

#include "sim/base/period.h"

#include <string.h>

enum { MOST_KEPT = 1 << 16, REVIEWS_PER_DOUBLING = 8 };

static const uint32_t *calls_of(const Iterations *iterations)
{
    return (const uint32_t *)(void *)iterations->signatures->data;
}

/* The calls since the last iteration go first, so that set-up calls are soon forgotten. */
static guint find_period(const Iterations *iterations)
{
    guint count = iterations->signatures->len, n_recent = MIN(iterations->n_since_end, count);
    guint period = period_length(calls_of(iterations) + count - n_recent, n_recent);
    return period ? period : period_length(calls_of(iterations), count);
}

/* Takes the latest calls as the pattern, unless the old one still accounts for nine calls in ten. */
static bool adopt_latest(Iterations *iterations)
{
    const uint32_t *calls = calls_of(iterations);
    bool is_stale = 10 * (iterations->n_ends + 1) * iterations->period < 9 * iterations->n_calls;
    guint count = iterations->signatures->len, period = is_stale ? find_period(iterations) : 0;
    if (!period || memcmp(calls + count - period, calls + count - 2 * period, period * sizeof *calls) != 0)
        return false;
    iterations->period = period;
    iterations->pattern = count - period;
    iterations->n_calls = iterations->n_ends = 0;
    return true;
}

static bool completes_pattern(Iterations *iterations, uint32_t signature)
{
    if (!iterations->period)
        return false;
    iterations->n_matched += signature == calls_of(iterations)[iterations->pattern + iterations->n_matched];
    return iterations->n_matched == iterations->period;
}

bool iterations_note(Iterations *iterations, uint32_t signature)
{
    if (!iterations->signatures)
        iterations->signatures = g_array_new(false, false, sizeof signature);
    GArray *signatures = iterations->signatures;
    if (signatures->len < MOST_KEPT)
        g_array_append_val(signatures, signature);
    bool is_end = completes_pattern(iterations, signature);
    iterations->n_calls++;
    iterations->n_ends += is_end;
    iterations->n_since_end = is_end ? 0 : iterations->n_since_end + 1;
    if (signatures->len >= iterations->next_review) {
        iterations->next_review = signatures->len + 1 + signatures->len / REVIEWS_PER_DOUBLING;
        is_end |= adopt_latest(iterations);
    }
    if (is_end)
        iterations->n_matched = iterations->n_since_end = 0;
    return is_end;
}

void iterations_clear(Iterations *iterations)
{
    g_clear_pointer(&iterations->signatures, g_array_unref);
}
