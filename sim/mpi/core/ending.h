/* How ranks and the attempt end. */
#pragma once

#include "sim/base/record.h"
#include "sim/mpi/core/rank.h"

void ending_set_time_limit(double time_s);

/* The launcher kills the job after `delay_s`, unless it is to end sooner. `rank` is whom it blames. */
void ending_schedule(double delay_s, Ending ending, const Rank *rank, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The job has not got on since `time_s`, for a cause that will end it. */
void ending_note_failure(double time_s);

/* How long ago the job failed; 0 if it has not. */
double ending_detection_s(void);

/* Stops a rank that is not running. The others, or else the launcher, learn so after `delay_s`. */
void ending_lose_rank(Rank *rank, double delay_s, Ending ending, const char *what);

/* The calling rank aborts the job, at its own time. `what` follows "rank 3 on node3 ". */
_Noreturn void ending_abort(Rank *rank, const char *what);

/* Ends the attempt at once. */
_Noreturn void ending_now(Ending ending, const char *who, const char *why);

/* A signal killed `rank` while it was not running. */
void ending_crash_now(Rank *rank, int signal_number);

/* No rank is left, or no event can wake one: ends the attempt unless the launcher is about to. */
void ending_check_idle(void);

/* Says who waits for whom, and ends the attempt. */
_Noreturn void ending_hang(const char *cause);
