/* Sends and receives as requests. */
#pragma once

#include "sim/mpi/messages/payload.h"
#include "sim/mpi/messages/request.h"

typedef struct {
    const void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
} PointToPoint;

/* Both check their arguments and make a request that has not started. `comm` may be NULL, which is an error.
 * With `apart`, the send reads its buffer now. */
int send_request_new(Comm *comm, Traffic traffic, const PointToPoint *arguments, SendMode mode, bool apart,
                     Request **out);
int receive_request_new(Comm *comm, Traffic traffic, const PointToPoint *arguments, Request **out);

/* Makes the request receive a message that a matched probe has claimed. */
void receive_request_bind(Request *request, Message *claimed);

/* Checks a receive's source and tag, and gives the envelope that it asks for. */
int receive_envelope(const Comm *comm, Traffic traffic, int source, int tag, Envelope *out);

void describe_peer(const Comm *comm, int peer, int tag, GString *text);
void status_set_message(MPI_Status *status, Envelope envelope, size_t size_bytes);
