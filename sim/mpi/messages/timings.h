/* timings.csv: what a profiling library in each rank would see, summed over windows of whole iterations. */
#pragma once

#include "sim/mpi/messages/request.h"

typedef struct {
    void (*collective)(const Comm *comm, size_t size_bytes);
    void (*iteration_end)(void);
} TimingsWatcher;

/* Passes on what is seen, as it happens. */
void timings_watch(TimingsWatcher new_watcher);

/* Once the ranks exist. */
void timings_start(void);

/* Both at the rank's own time. `peer` is a rank of the communicator, or negative. */
void timings_note_collective(const Request *request, uint64_t number, Operation operation, size_t size_bytes);
void timings_note_exchange(const Request *request, int peer, size_t size_bytes);

/* A collective of rank 0 has ended. Calls that are alike have the same signature. */
void timings_note_beat(const Comm *comm, uint32_t signature);

/* A row of call_trace.csv, for `timings: full`. */
void timings_trace(const Request *request);

/* Closes the last window, and says where each rank stands. */
void timings_conclude(void);
