/* Runs the scenario's faults in this rank, in real time, and does what they ask of it. Every rank runs all of
 * them from the same seed, so the ranks agree without a message. */
#pragma once

#include "fault-models/injector.h"

/* Before the run's clock starts, as a large platform takes a while to build. */
bool faults_prepare(int rank, GError **error);
void faults_begin(void);

/* The rank comes from its own code into MPI, where it pays for any slowdown; and it goes back. */
void faults_enter_mpi(void);
void faults_leave_mpi(void);

bool faults_watch_calls(void);

/* Fills in the caller and its compute, and adds what is to be done to the call to `tamperings`. */
void faults_watch(WatchedCall call, GArray *tamperings);

/* The tampering has been carried out. */
void faults_count_hit(const Tampering *tampering);

/* Spends the time as compute does. */
void faults_pause(double seconds);

void faults_finish(void);
