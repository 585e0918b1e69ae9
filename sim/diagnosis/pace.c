#include "sim/diagnosis/pace.h"

static guint count_windows(const AttemptTimings *attempt)
{
    return attempt->has_iterations ? attempt->steady->len : 0;
}

static void find_in(const AttemptTimings *attempt, ChangeMethod method, GArray *changes)
{
    g_autoptr(ChangeDetector) detector = change_detector_new(method);
    guint n_earlier = changes->len, n_windows = count_windows(attempt);
    for (guint i = 0; i < n_windows; i++) {
        const TimingWindow *window = attempt_steady(attempt, i);
        Change change;
        if (!change_detector_add(detector, window_iteration_s(window), &change))
            continue;
        PaceChange pace = {attempt_steady(attempt, change.first)->start_s,
                           window->end_s,
                           attempt_steady(attempt, n_windows - 1)->end_s,
                           change.before_s,
                           change.after_s,
                           attempt_steady(attempt, 0)->start_s};
        if (changes->len > n_earlier)
            g_array_index(changes, PaceChange, changes->len - 1).end_s = pace.start_s;
        g_array_append_val(changes, pace);
    }
}

GArray *pace_find_changes(const GPtrArray *attempts, ChangeMethod method)
{
    GArray *changes = g_array_new(false, false, sizeof(PaceChange));
    for (guint i = 0; i < attempts->len; i++)
        find_in(attempts->pdata[i], method, changes);
    return changes;
}

int pace_count_iterations(const GPtrArray *attempts)
{
    gint64 count = 0;
    for (guint i = 0; i < attempts->len; i++)
        for (guint window = 0; window < count_windows(attempts->pdata[i]); window++)
            count += attempt_steady(attempts->pdata[i], window)->n_iterations;
    return (int)MIN(count, G_MAXINT);
}
