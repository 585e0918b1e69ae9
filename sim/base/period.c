#include "sim/base/period.h"

#include <stdbool.h>

enum { LONGEST_PERIOD = 8192, WINDOW = 4 * LONGEST_PERIOD, CALLS_PER_MISS = 20 };

guint period_length(const uint32_t *signatures, guint count)
{
    guint length = MIN(count - 2 * (count / 4), WINDOW);
    const uint32_t *middle = signatures + (count - length) / 2;
    for (guint lag = 1; lag <= MIN(length / 2, LONGEST_PERIOD); lag++) {
        guint allowed = (length - lag) / CALLS_PER_MISS;
        guint misses = 0;
        for (guint i = lag; i < length && misses <= allowed; i++)
            misses += middle[i] != middle[i - lag];
        if (misses <= allowed)
            return lag;
    }
    return 0;
}

static bool repeats_at(const uint32_t *signatures, guint start, guint period)
{
    return memcmp(signatures + start, signatures + start + period, period * sizeof *signatures) == 0;
}

GArray *period_ends(const uint32_t *signatures, guint count)
{
    GArray *ends = g_array_new(false, false, sizeof(guint));
    guint period = period_length(signatures, count);
    if (!period)
        return ends;
    /* The pattern comes from the middle, where no set-up calls are, and is turned back to where its run
     * starts. */
    guint start = count / 4;
    while (start + 2 * period < count && !repeats_at(signatures, start, period))
        start++;
    while (start > 0 && signatures[start - 1] == signatures[start - 1 + period])
        start--;
    const uint32_t *pattern = signatures + start;
    for (guint i = 0, matched = 0; i < count; i++) {
        matched += signatures[i] == pattern[matched];
        if (matched == period) {
            g_array_append_val(ends, i);
            matched = 0;
        }
    }
    return ends;
}
