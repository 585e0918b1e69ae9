/* Measured compute: the CPU time of each stretch of a rank's own code, taken from the profile if it is there.
 */
#pragma once

#include "sim/mpi/core/profile.h"
#include "sim/mpi/core/rank.h"

/* Starts measuring a rank whose copy of the program holds `code`. Borrows `profile`. */
void bursts_attach(Rank *rank, Profile *profile, const void *code, double node_speed);

/* The work after a shrink differs from that before. */
void bursts_set_team_size(Rank *rank, int size);

void bursts_begin(Rank *rank);

/* Adds the burst to the rank's pending work. */
void bursts_end(Rank *rank, const void *call_site);
