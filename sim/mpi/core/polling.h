/* Time passes in a loop of tests or probes that find nothing. */
#pragma once

#include "sim/mpi/core/rank.h"

typedef enum { POLL_TEST, POLL_PROBE } PollKind;

/* The rank has just found nothing. Waits for the cost of a poll, or longer if the rank is only spinning, but
 * no longer than until something reaches it. Ends the attempt as hung if nothing ever can. */
void polling_miss(Rank *rank, PollKind kind, Awaited awaited);

/* The rank has found something, or has done something else than poll. */
void polling_reset(Rank *rank);

/* When the job last did anything but poll and wait. */
double polling_last_progress_s(void);
