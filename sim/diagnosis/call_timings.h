/* timings.csv in memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double start_s, end_s;
    int n_iterations, period;
    guint first_sample, n_samples;
} TimingWindow;

typedef struct {
    int rank;
    guint pattern;
    double outside_s, n_calls;
} TimingSample;

/* Texts are interned. */
typedef struct {
    const char *node; /* NULL if the rank never reported */
    double last_seen_s;
    const char *state; /* as the attempt ended: "finished", "outside" or a call; NULL if it did not say */
    const char *last_call;
    double last_bytes, communicator, n_members, sequence; /* the last two are NAN but in a collective */
    double outside_s, n_calls;                            /* in its last window */
    guint pattern;                                        /* of its last window of whole iterations */
} RankStanding;

/* An attempt, or the part of one between two moves of its ranks. */
typedef struct {
    int number;
    bool has_ended;
    GArray *windows, *samples, *ranks;
    /* The windows to compare: whole iterations of the final period or, if there are too few, all. One may
     * take in the timed-out windows before it, and then has several samples of a rank. */
    GArray *steady;
    bool has_iterations;
} AttemptTimings;

/* An array of AttemptTimings, empty if the folder has no such file. */
GPtrArray *call_timings_read(const char *folder, GError **error);

static inline const RankStanding *attempt_rank(const AttemptTimings *attempt, guint rank)
{
    return &g_array_index(attempt->ranks, RankStanding, rank);
}

static inline const TimingWindow *attempt_steady(const AttemptTimings *attempt, guint index)
{
    return &g_array_index(attempt->steady, TimingWindow, index);
}

static inline double window_iteration_s(const TimingWindow *window)
{
    return (window->end_s - window->start_s) / MAX(window->n_iterations, 1);
}

double attempt_end_s(const AttemptTimings *attempt);
