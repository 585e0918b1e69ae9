/* Aborts the job when a rank has waited too long, as PyTorch's watchdog for NCCL does. */
#pragma once

#include "sim/mpi/core/rank.h"

/* A rank is about to block. `waiting_since_s` tells when the watched wait of a blocked rank began, or gives
 * INFINITY. Call it only if the scenario sets a watchdog. */
void watchdog_arm(double (*waiting_since_s)(const Rank *rank));
