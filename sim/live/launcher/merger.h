/* Turns the records of all ranks into those of one job. */
#pragma once

#include "sim/base/record.h"

typedef struct Merger Merger;

Merger *merger_new(int n_ranks, double start_s, Recorder *out);
void merger_free(Merger *merger);

/* Reads what the ranks have added, and passes on what is old enough to be in order. */
void merger_poll(Merger *merger);

/* Passes on the rest, then the totals and the carry. */
void merger_finish(Merger *merger);

double merger_time_s(const Merger *merger);
int merger_ranks_heard(const Merger *merger);

/* The first RECORD_END of a rank, which says why it ended itself; or NULL. */
const Record *merger_cause(const Merger *merger);
