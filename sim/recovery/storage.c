/* Every busy node is served at one rate, so a single running total of the bytes that each has been served
 * orders their completions, and a change of that rate moves none of them. */
#include "sim/recovery/storage.h"

#include <glib.h>
#include <math.h>

typedef struct {
    GSList *transfers;    /* the shortest first */
    double counted_bytes; /* the total when their remaining bytes were brought up to date */
    double due_bytes;     /* the total at which the first will end */
    GSequenceIter *place; /* NULL while the node is idle */
} Client;

struct Storage {
    Events *events;
    double shared_bytes_per_s, node_bytes_per_s;
    Client *clients;
    GSequence *busy; /* of Client, by due_bytes */
    double total_bytes, counted_s, bytes_per_s;
    Timer timer;
};

static int compare_clients(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const Client *first = a, *second = b;
    if (first->due_bytes != second->due_bytes)
        return first->due_bytes < second->due_bytes ? -1 : 1;
    return (first > second) - (first < second);
}

static int compare_transfers(const void *a, const void *b)
{
    return ((const StorageTransfer *)a)->remaining_bytes < ((const StorageTransfer *)b)->remaining_bytes ? -1
                                                                                                         : 1;
}

static void take_out(Storage *storage, Client *client)
{
    storage->total_bytes += (storage->events->now_s - storage->counted_s) * storage->bytes_per_s;
    storage->counted_s = storage->events->now_s;
    guint n_transfers = g_slist_length(client->transfers);
    for (GSList *item = client->transfers; item; item = item->next)
        ((StorageTransfer *)item->data)->remaining_bytes -=
            (storage->total_bytes - client->counted_bytes) / n_transfers;
    g_clear_pointer(&client->place, g_sequence_remove);
    if (g_sequence_is_empty(storage->busy))
        storage->total_bytes = 0;
    client->counted_bytes = storage->total_bytes;
}

static Client *first_due(const Storage *storage)
{
    return g_sequence_get(g_sequence_get_begin_iter(storage->busy));
}

static void put_back(Storage *storage, Client *client)
{
    if (client->transfers) {
        const StorageTransfer *shortest = client->transfers->data;
        client->due_bytes =
            storage->total_bytes + shortest->remaining_bytes * g_slist_length(client->transfers);
        client->place = g_sequence_insert_sorted(storage->busy, client, compare_clients, NULL);
    }
    int n_busy = g_sequence_get_length(storage->busy);
    storage->bytes_per_s = n_busy ? fmin(storage->node_bytes_per_s, storage->shared_bytes_per_s / n_busy) : 0;
    if (n_busy)
        events_set(storage->events, &storage->timer,
                   storage->counted_s +
                       fmax(0, first_due(storage)->due_bytes - storage->total_bytes) / storage->bytes_per_s);
}

static void end_first(Timer *timer)
{
    Storage *storage = OWNER_OF(timer, Storage, timer);
    Client *client = first_due(storage);
    take_out(storage, client);
    StorageTransfer *transfer = client->transfers->data;
    client->transfers = g_slist_delete_link(client->transfers, client->transfers);
    put_back(storage, client);
    transfer->done(transfer);
}

Storage *storage_new(Events *events, int n_nodes, double shared_bytes_per_s, double node_bytes_per_s)
{
    Storage *storage = g_new(Storage, 1);
    *storage = (Storage){events,
                         shared_bytes_per_s,
                         node_bytes_per_s,
                         g_new0(Client, n_nodes),
                         g_sequence_new(NULL),
                         .timer = {end_first}};
    return storage;
}

void storage_free(Storage *storage)
{
    g_sequence_free(storage->busy);
    g_free(storage->clients);
    g_free(storage);
}

void storage_start(Storage *storage, StorageTransfer *transfer)
{
    Client *client = &storage->clients[transfer->node];
    take_out(storage, client);
    client->transfers = g_slist_insert_sorted(client->transfers, transfer, compare_transfers);
    put_back(storage, client);
}
