/* The last transfer under way on each connection. Idle connections take no memory. */
#pragma once

#include "sim/transport/transport.h"

/* Zeroed, it is empty; its owner frees `buckets` with g_free. */
typedef struct {
    Transfer **buckets;
    unsigned bits;
    size_t count;
} Connections;

/* Makes `transfer` the last of its connection, and returns the one before it, if any. */
Transfer *connections_append(Connections *connections, Transfer *transfer);

/* For the last transfer of a connection. */
void connections_remove(Connections *connections, const Transfer *transfer);
