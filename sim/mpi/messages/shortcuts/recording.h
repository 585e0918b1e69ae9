/* What a communicator has learnt of one kind of call by watching it run, and whether that can stand in for
 * the next one. */
#pragma once

#include "sim/mpi/messages/shortcuts/backoff.h"
#include "sim/mpi/messages/shortcuts/likeness.h"
#include "sim/mpi/messages/shortcuts/timing_tape.h"

/* A replay needs the ranks to arrive within this share of the call's length. */
#define ARRIVAL_WINDOW 0.01

typedef enum {
    METHOD_NONE,
    METHOD_RECURRENCE, /* the timing tape gives the ends from any arrivals */
    METHOD_REPLAY,     /* the ends follow the last arrival as they did in the watched call */
} Method;

typedef struct {
    double first_arrival_s, last_arrival_s, first_end_s, last_end_s;
} Span;

typedef struct {
    Likeness likeness;
    Method method;
    bool is_watching, awaits_judgement;
    Backoff backoff;
    int leaps_left, leaps_between_checks; /* a recurrence is checked now and then */

    /* Of the watched call. */
    Visit *visits;
    Span span;
    double sent_bytes, n_messages;
    uint64_t n_fabric_changes, n_stalls;
    GArray *samples; /* its tenant's, if it had the fabric to itself */

    TimingTape *timing;
    GArray *data;
} Recording;

Span visits_span(const Visit *visits, int n_ranks);

/* From the last arrival to the last end. */
static inline double span_length_s(Span span)
{
    return span.last_end_s - span.last_arrival_s;
}

/* NULL if the communicator has too many kinds of call. */
Recording *recording_for(const Execution *execution);

void recording_begin(Recording *recording, int n_ranks);

/* Sets `method`, for the fabric as it stands. */
void recording_judge(Recording *recording, const Execution *any);
