/* The times of a collective whose messages are too small to get in one another's way, as a recurrence over
 * its schedule. */
#pragma once

#include "sim/mpi/messages/executor.h"

/* One rank's part in one call. */
typedef struct {
    double arrived_s, ready_s; /* the second once its processor is free */
    double ended_s;
    double transfer_s; /* of the time between, as ranks.csv counts it */
} Visit;

typedef struct TimingTape TimingTape;

/* For the fabric as it stands. NULL if a message needs a handshake or a retry, or if the schedule is too long
 * or cannot be walked. */
TimingTape *timing_tape_new(const Execution *any);
void timing_tape_free(TimingTape *tape);

/* How long the call keeps its busiest channel full. */
double timing_tape_busy_s(const TimingTape *tape);

/* Sets each rank's `ended_s`. */
void timing_tape_play(TimingTape *tape, Visit *visits);

/* Counts one call's bytes on its channels. False if other traffic is on one of them. */
bool timing_tape_carry(const TimingTape *tape);
