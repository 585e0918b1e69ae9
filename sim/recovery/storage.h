/* A store that nodes read and write. The nodes that use it get equal shares of its bandwidth, up to a limit
 * for each, and a node's transfers share that equally. */
#pragma once

#include "sim/base/events.h"

typedef struct Storage Storage;

/* Embedded in its owner, who sets the first three fields. */
typedef struct StorageTransfer {
    void (*done)(struct StorageTransfer *transfer);
    int node;
    double remaining_bytes;
} StorageTransfer;

/* `shared_bytes_per_s` may be INFINITY. */
Storage *storage_new(Events *events, int n_nodes, double shared_bytes_per_s, double node_bytes_per_s);

/* No transfer may be under way. */
void storage_free(Storage *storage);

/* `done` is never called from within this function. */
void storage_start(Storage *storage, StorageTransfer *transfer);
