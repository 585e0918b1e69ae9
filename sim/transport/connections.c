#include "sim/transport/connections.h"

static Transfer **find(const Connections *connections, uint64_t connection)
{
    Transfer **link = &connections->buckets[(connection * 0x9e3779b97f4a7c15U) >> (64 - connections->bits)];
    while (*link && (*link)->connection != connection)
        link = &(*link)->chained;
    return link;
}

static void grow(Connections *connections)
{
    Connections old = *connections;
    connections->bits = MAX(old.bits + 1, 6);
    connections->buckets = g_new0(Transfer *, (size_t)1 << connections->bits);
    for (size_t i = 0; old.buckets && i < (size_t)1 << old.bits; i++) {
        for (Transfer *transfer = old.buckets[i], *next; transfer; transfer = next) {
            next = transfer->chained;
            transfer->chained = NULL;
            *find(connections, transfer->connection) = transfer;
        }
    }
    g_free(old.buckets);
}

Transfer *connections_append(Connections *connections, Outlet *outlet, Transfer *transfer)
{
    if (outlet->last ? outlet->connection == transfer->connection : !outlet->n_in_table) {
        Transfer *previous = outlet->last;
        outlet->last = transfer;
        outlet->connection = transfer->connection;
        return previous;
    }
    if (4 * connections->count + 1 >= (size_t)1 << connections->bits)
        grow(connections);
    Transfer **link = find(connections, transfer->connection);
    Transfer *previous = *link;
    transfer->chained = previous ? previous->chained : NULL;
    connections->count += !previous;
    outlet->n_in_table += !previous;
    *link = transfer;
    return previous;
}

void connections_remove(Connections *connections, Outlet *outlet, const Transfer *transfer)
{
    if (outlet->last == transfer) {
        outlet->last = NULL;
        return;
    }
    outlet->n_in_table--;
    *find(connections, transfer->connection) = transfer->chained;
    connections->count--;
}
