/* The last transfer under way on each connection. Idle connections take no memory. */
#pragma once

#include "sim/transport/transport.h"

/* Zeroed, it is empty; its owner frees `buckets` with g_free. */
typedef struct {
    Transfer **buckets;
    unsigned bits;
    size_t count;
} Connections;

/* A sender's. Most have one connection in use at a time, which is kept here and not in the table. Zeroed, it
 * is empty. */
typedef struct {
    Transfer *last;
    uint64_t connection;
    int n_in_table;
} Outlet;

/* Makes `transfer` the last of its connection, and returns the one before it, if any. */
Transfer *connections_append(Connections *connections, Outlet *outlet, Transfer *transfer);

/* For the last transfer of a connection. */
void connections_remove(Connections *connections, Outlet *outlet, const Transfer *transfer);
