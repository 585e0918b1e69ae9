/* What a paused job learns by testing its devices, and the links of the rings that carry its heavy traffic.
 */
#pragma once

#include "sim/fabric/flows.h"
#include "sim/mpi/core/communicator.h"

enum { NO_SUCCESSOR = -1 };

typedef struct {
    bool *is_slow_node;    /* spares too */
    bool *is_slow_channel; /* of those that were tested */
    bool has_slow_link;    /* on a ring, now */
    char *text;
} Findings;

void validation_start(void);

/* Learns the rings from the collectives that the ranks make. */
void validation_note_collective(const Comm *comm, size_t size_bytes);

/* The next rank in the largest collective in which that is on another node. */
int validation_successor(int rank);

/* The healthy route from a rank to its successor, if the ranks of each node `n` were on `places[n]`. NULL
 * leaves them where they are. False if it has none. */
bool validation_ring_path(int rank, const int *places, Path *path);

/* Replaces `findings`, which starts zeroed. If it `remembers`, a slow link stays so until it is tested again.
 */
void validation_run(Findings *findings, bool remembers);
