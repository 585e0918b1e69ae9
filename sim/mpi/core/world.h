/* The one attempt that this process runs. It is global because MPI calls carry no context. */
#pragma once

#include "collectives/select.h"
#include "sim/mpi/core/config.h"
#include "sim/mpi/core/rank.h"
#include "sim/transport/transport.h"

typedef struct {
    const RuntimeConfig *runtime;
    const RecoveryConfig *recovery;
    const CollectivesConfig *collectives;
    const Platform *platform;
    TransportConfig stack; /* resolved */
    Events *events;
    Recorder *recorder;
    Fabric *fabric;
    Transport *transport;
    int seed;
    bool has_faults;
    bool has_unforeseen_faults; /* they wait for a call or a step, not for a timer */

    int n_ranks;
    Rank *ranks;
    int n_running;         /* neither finished nor dead */
    double sent_bytes;     /* counted as they arrive, so that no rate exceeds the links' */
    double leapt_messages; /* that shortcuts stood in for */
    bool payload_skipped;
    GString *mistakes; /* what the program did wrong, to explain its ending */

    /* Writes the attempt's last records and ends the process. */
    void (*conclude)(Ending ending, const char *who, const char *why);
} World;

extern __attribute__((visibility("hidden"))) World world;

static inline double world_now_s(void)
{
    return world.events->now_s;
}

/* Whether a buffer of this size is read and written. */
static inline bool world_carries(size_t size_bytes)
{
    bool carried =
        world.runtime->payload == PAYLOAD_REAL || (double)size_bytes <= world.runtime->payload_limit_bytes;
    world.payload_skipped |= !carried;
    return carried;
}

/* Creates the ranks, rank i on nodes[i], and their transport, once the fields above `n_ranks` are set. */
void world_populate(const int *nodes, int n_ranks);
