/* Reliable connections between ranks: order, timeouts and retries. */
#pragma once

#include "sim/fabric/fabric.h"
#include "sim/transport/costs.h"

typedef struct Transport Transport;
typedef struct Transfer Transfer;

typedef struct {
    void (*arrived)(Transfer *transfer);
    /* `reason` is the status as the sender's library reports it, and where the packets were lost. */
    void (*failed)(Transfer *transfer, const char *reason);
} TransferHandler;

/* Embedded in its owner, who sets the first seven fields; the timers are idle and the flow is zeroed at
 * first.
 */
struct Transfer {
    const TransferHandler *handler;
    int from, to; /* ranks */
    int rail;     /* or -1 for the sender's own, or a value of collectives/offload.h */
    Cargo cargo;
    size_t size_bytes;
    GpuKernel kernel;
    int backlog; /* transfers that were ahead of it on its connection */
    int stripe;  /* how many adapters further on it leaves and arrives */
    int timeouts, timeouts_due;
    bool stalled, drained, failed_over;
    uint64_t connection;
    double start_s, drained_s, receive_s, arrival_s;
    double wire_bytes, unsent_bytes; /* in all; beyond those of the flow */
    Transport *transport;
    Transfer *successor; /* on its connection */
    Transfer *chained;   /* in the table of connections */
    Timer timer;
    Flow flow;
};

/* Copies `endpoints`, one for each rank, and borrows the rest. */
Transport *transport_new(const TransportConfig *config, Fabric *fabric, Events *events, Recorder *recorder,
                         const Endpoint *endpoints, int n_ranks);
void transport_free(Transport *transport);

/* Between two ranks on one rail, envelopes and eager data arrive in order, and so does bulk data.
 * The handler is never called from within this function. */
void transport_send(Transport *transport, Transfer *transfer);

Costs transport_costs(const Transport *transport, const Transfer *transfer);

/* Sends nothing. Sets the transfer's path and `wire_bytes`, and the time from its first byte leaving to its
 * arrival if it had that path to itself. False if it would be lost, striped or offloaded. */
bool transport_quote(Transport *transport, Transfer *transfer, double *transit_s);

/* How many transfers have stalled so far. */
uint64_t transport_stalls(const Transport *transport);

Endpoint transport_endpoint(const Transport *transport, int rank);

/* Its later transfers use the same slot and rail of another node. */
void transport_move(Transport *transport, int rank, int node);

/* Keeps the rank's communication busy for longer, and returns when it will be free. */
double transport_occupy(Transport *transport, int rank, double seconds);

/* The rank is gone: nothing reaches it, and what it was sending fails without a retry. */
void transport_close(Transport *transport, int rank);

/* Closes it, and the others know: what they were sending it fails at its next timeout. */
void transport_abandon(Transport *transport, int rank);
