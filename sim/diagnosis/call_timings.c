#include "sim/diagnosis/call_timings.h"

#include "sim/base/error.h"
#include "sim/diagnosis/named_rows.h"

#include <math.h>

enum { MOST_RANKS = 1 << 20, MOST_CELLS = 1 << 26, LEAST_STEADY = 3 };
enum { TIME, ATTEMPT, RANK, LENGTH, ITERATIONS, PERIOD, OUTSIDE, CALLS, PATTERN, N_NUMERIC };
enum { NODE = N_NUMERIC, STATE, LAST_CALL, LAST_BYTES, COMMUNICATOR, MEMBERS, SEQUENCE };

static const char *const columns[] = {"time_s",   "attempt",   "rank",       "window_s",     "iterations",
                                      "period",   "outside_s", "calls",      "pattern",      "node",
                                      "state",    "last_call", "last_bytes", "communicator", "members",
                                      "sequence", NULL};

static void attempt_free(void *data)
{
    AttemptTimings *attempt = data;
    g_array_unref(attempt->windows);
    g_array_unref(attempt->samples);
    g_array_unref(attempt->ranks);
    g_array_unref(attempt->steady);
    g_free(attempt);
}

static int whole(double number)
{
    return (int)fmin(number, G_MAXINT / 2.0);
}

static TimingWindow *last_window(const AttemptTimings *attempt)
{
    GArray *windows = attempt->windows;
    return windows->len ? &g_array_index(windows, TimingWindow, windows->len - 1) : NULL;
}

static bool has_moved(const AttemptTimings *attempt, guint rank, const char *node)
{
    const char *known = rank < attempt->ranks->len ? attempt_rank(attempt, rank)->node : NULL;
    return known && !g_str_equal(known, node);
}

static AttemptTimings *attempt_for(GPtrArray *attempts, int number, int rank, const char *node, double time_s)
{
    AttemptTimings *last = attempts->len ? attempts->pdata[attempts->len - 1] : NULL;
    if (last && last->number == number && !has_moved(last, rank, node))
        return last;
    /* The window in which ranks moved has been read only in part. */
    if (last && last->number == number && last->windows->len > 1 && last_window(last)->end_s == time_s)
        g_array_set_size(last->windows, last->windows->len - 1);
    last = g_new(AttemptTimings, 1);
    *last = (AttemptTimings){number,
                             false,
                             g_array_new(false, false, sizeof(TimingWindow)),
                             g_array_new(false, false, sizeof(TimingSample)),
                             g_array_new(false, true, sizeof(RankStanding)),
                             g_array_new(false, false, sizeof(TimingWindow))};
    g_ptr_array_add(attempts, last);
    return last;
}

static bool take_row(const char *const *texts, const double *numbers, void *attempts, GError **error)
{
    AttemptTimings *attempt =
        attempt_for(attempts, whole(numbers[ATTEMPT]), whole(numbers[RANK]), texts[NODE], numbers[TIME]);
    const TimingWindow *last = last_window(attempt);
    int rank = whole(numbers[RANK]);
    bool is_final = *texts[STATE];
    if (last && numbers[TIME] < last->end_s)
        return error_bad_input(error, "time_s goes back; the rows must be in the order of time");
    if (rank >= MOST_RANKS ||
        (double)attempt->windows->len * MAX(attempt->ranks->len, rank + 1.0) > MOST_CELLS)
        return error_bad_input(error, "too large: at most %d ranks, and %d ranks times windows", MOST_RANKS,
                               MOST_CELLS);
    if (!last || numbers[TIME] > last->end_s || is_final != attempt->has_ended) {
        TimingWindow next = {last ? last->end_s : fmax(0, numbers[TIME] - numbers[LENGTH]), numbers[TIME],
                             whole(numbers[ITERATIONS]), whole(numbers[PERIOD]), attempt->samples->len};
        g_array_append_val(attempt->windows, next);
    }
    attempt->has_ended = is_final;
    last_window(attempt)->n_samples++;
    TimingSample sample = {rank, (guint)whole(numbers[PATTERN]), numbers[OUTSIDE], numbers[CALLS]};
    g_array_append_val(attempt->samples, sample);
    g_array_set_size(attempt->ranks, MAX(attempt->ranks->len, (guint)rank + 1));
    guint pattern =
        numbers[ITERATIONS] > 0 && !is_final ? sample.pattern : attempt_rank(attempt, rank)->pattern;
    g_array_index(attempt->ranks, RankStanding, rank) =
        (RankStanding){g_intern_string(texts[NODE]),
                       numbers[TIME],
                       is_final ? g_intern_string(texts[STATE]) : NULL,
                       is_final ? g_intern_string(texts[LAST_CALL]) : NULL,
                       numbers[LAST_BYTES],
                       numbers[COMMUNICATOR],
                       numbers[MEMBERS],
                       numbers[SEQUENCE],
                       sample.outside_s,
                       sample.n_calls,
                       pattern};
    return true;
}

/* The first window of a period holds the start-up, and the last of an attempt ends in mid-iteration. */
static void find_steady_windows(void *data, void *unused G_GNUC_UNUSED)
{
    AttemptTimings *attempt = data;
    const TimingWindow *windows = (const TimingWindow *)(void *)attempt->windows->data, *opening = NULL;
    int period = last_window(attempt)->period;
    for (const TimingWindow *end = windows; end < windows + attempt->windows->len - attempt->has_ended;
         end++) {
        if (end->period != period)
            opening = NULL;
        if (end->period != period || !end->n_iterations)
            continue;
        if (opening) {
            TimingWindow steady = {opening->start_s,
                                   end->end_s,
                                   0,
                                   period,
                                   opening->first_sample,
                                   end->first_sample + end->n_samples - opening->first_sample};
            for (const TimingWindow *part = opening; part <= end; part++)
                steady.n_iterations += part->n_iterations;
            g_array_append_val(attempt->steady, steady);
        }
        opening = end + 1;
    }
    attempt->has_iterations = attempt->steady->len >= LEAST_STEADY;
    if (!attempt->has_iterations)
        g_array_append_vals(g_array_set_size(attempt->steady, 0), windows, attempt->windows->len);
}

GPtrArray *call_timings_read(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func(attempt_free);
    if (!named_rows_read(folder, "timings.csv", columns, N_NUMERIC, take_row, attempts, error))
        return NULL;
    g_ptr_array_foreach(attempts, find_steady_windows, NULL);
    return g_steal_pointer(&attempts);
}

double attempt_end_s(const AttemptTimings *attempt)
{
    return last_window(attempt)->end_s;
}
