#pragma once

#include "sim/mpi/process/state.h"

#include <sys/types.h>

/* Above Linux's largest, so that a rank's number never names a real process. */
enum { FIRST_RANK_PID = 5000000 };

pid_t identity_pid(const Process *process);
