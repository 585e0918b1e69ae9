/* The lock on each member's part of a window, which origins get in the order in which they ask. */
#pragma once

#include "sim/mpi/rma/window.h"

/* Checks that an epoch is open on the target. Under MPI_Win_lock_all, the first access takes its lock. */
int window_admit(Window *window, Peer *peer);
