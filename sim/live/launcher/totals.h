/* The figures that each rank reports again and again, since it may be killed at any moment. */
#pragma once

#include "sim/base/record.h"

typedef struct Totals Totals;

Totals *totals_new(int n_ranks);
void totals_free(Totals *totals);

/* False if the record is not of this sort. It replaces the rank's last of the same name. */
bool totals_take(Totals *totals, int rank, const Record *item);

/* Combined over the ranks. */
void totals_record(const Totals *totals, Recorder *out, double time_s);
