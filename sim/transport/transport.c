#include "sim/transport/transport.h"

#include "sim/transport/connections.h"
#include "sim/transport/stalls.h"

#include <math.h>

#define TIMEOUT_UNIT_S 4.096e-6

typedef struct {
    Endpoint endpoint;
    bool closed, abandoned;
    double busy_until_s;
} Port;

struct Transport {
    TransportConfig config;
    double timeout_s;
    Fabric *fabric;
    Flows *flows;
    Events *events;
    Port *ports;
    bool any_closed;
    Connections connections;
    Stalls stalls;
};

static void depart(Transfer *transfer);

Transport *transport_new(const TransportConfig *config, Fabric *fabric, Events *events, Recorder *recorder,
                         const Endpoint *endpoints, int n_ranks)
{
    Transport *transport = g_new(Transport, 1);
    *transport = (Transport){transport_config_resolve(config), .fabric = fabric,
                             .flows = fabric_flows(fabric),    .events = events,
                             .ports = g_new0(Port, n_ranks),   .stalls = {recorder}};
    transport->timeout_s =
        transport->config.timeout ? ldexp(TIMEOUT_UNIT_S, transport->config.timeout) : INFINITY;
    for (int i = 0; i < n_ranks; i++)
        transport->ports[i].endpoint = endpoints[i];
    return transport;
}

void transport_free(Transport *transport)
{
    g_free(transport->connections.buckets);
    g_free(transport->stalls.link);
    g_free(transport->ports);
    g_free(transport);
}

Endpoint transport_endpoint(const Transport *transport, int rank)
{
    return transport->ports[rank].endpoint;
}

double transport_occupy(Transport *transport, int rank, double seconds)
{
    Port *port = &transport->ports[rank];
    port->busy_until_s = MAX(port->busy_until_s, transport->events->now_s) + seconds;
    return port->busy_until_s;
}

void transport_close(Transport *transport, int rank)
{
    transport->ports[rank].closed = true;
    transport->any_closed = true;
}

void transport_abandon(Transport *transport, int rank)
{
    transport_close(transport, rank);
    transport->ports[rank].abandoned = true;
}

static bool is_futile(const Transfer *transfer)
{
    const Port *ports = transfer->transport->ports;
    return ports[transfer->from].closed || ports[transfer->to].abandoned;
}

static void set_timer(Transfer *transfer, void (*fire)(Timer *timer), double time_s)
{
    transfer->timer.fire = fire;
    if (isfinite(time_s))
        events_set(transfer->transport->events, &transfer->timer, time_s);
}

static void leave_connection(Transfer *transfer)
{
    if (!transfer->successor && transfer->cargo != CARGO_REPLY)
        connections_remove(&transfer->transport->connections, transfer);
}

static void end_stall(Transfer *transfer, bool resumed)
{
    Transport *transport = transfer->transport;
    if (transfer->stalled)
        stalls_end(&transport->stalls, transport->events->now_s, resumed);
    transfer->stalled = false;
    transfer->timeouts = 0;
}

/* The queue pair goes into its error state, which flushes all that waits on it. */
static void fail(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    const Path *path = &transfer->flow.path;
    g_autofree char *link = fabric_channel_name(transport->fabric, path->channels[path->length - 1]);
    g_autofree char *reason =
        g_strdup_printf("retry exceeded (12) towards rank %d at %s", transfer->to, link);
    end_stall(transfer, false);
    while (transfer) {
        Transfer *successor = transfer->successor;
        leave_connection(transfer);
        transfer->handler->failed(transfer, reason);
        transfer = successor;
    }
}

static void arrive(Timer *timer)
{
    Transfer *transfer = OWNER_OF(timer, Transfer, timer);
    end_stall(transfer, true);
    leave_connection(transfer);
    transfer->handler->arrived(transfer);
}

static void begin_stall(Transfer *transfer, const char *why)
{
    Transport *transport = transfer->transport;
    const Path *path = &transfer->flow.path;
    if (!transfer->stalled)
        stalls_begin(&transport->stalls, transport->events->now_s,
                     fabric_channel_name(transport->fabric, path->channels[path->length - 1]), transfer->from,
                     transfer->to, why);
    transfer->stalled = true;
}

/* False if this timeout was the last. */
static bool count_timeout(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    if (is_futile(transfer) || ++transfer->timeouts > transport->config.retry_cnt) {
        fail(transfer);
        return false;
    }
    stalls_retry(&transport->stalls, transport->events->now_s, transfer->timeouts,
                 transport->config.retry_cnt);
    return true;
}

static void retry(Timer *timer)
{
    Transfer *transfer = OWNER_OF(timer, Transfer, timer);
    if (count_timeout(transfer))
        depart(transfer);
}

static void give_up(Timer *timer)
{
    fail(OWNER_OF(timer, Transfer, timer));
}

static void stall(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    if (is_futile(transfer)) {
        set_timer(transfer, give_up, transport->events->now_s);
        return;
    }
    begin_stall(transfer, "packets are lost");
    set_timer(transfer, retry, transport->events->now_s + transport->timeout_s);
}

static void interrupted(Flow *flow)
{
    stall(OWNER_OF(flow, Transfer, flow));
}

static void depart_now(Timer *timer)
{
    depart(OWNER_OF(timer, Transfer, timer));
}

static void depart_when_due(Transfer *transfer)
{
    Events *events = transfer->transport->events;
    /* A message with no data shares no link, so it can be routed ahead of its time, which saves an event. */
    bool early = transfer->size_bytes == 0 && transfer->start_s - events->now_s < 1e-5;
    if (early || transfer->start_s <= events->now_s)
        depart(transfer);
    else
        set_timer(transfer, depart_now, transfer->start_s);
}

static void retry_late(Timer *timer);

/* The data is on its way, but so slowly that the sender times out before it hears so. */
static void await_acknowledgement(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    double timeout_s = transport->events->now_s + transport->timeout_s;
    if (transfer->timeouts == transfer->timeouts_due)
        set_timer(transfer, arrive, transfer->arrival_s);
    else
        set_timer(transfer, retry_late, transfer->drained ? MIN(timeout_s, transfer->arrival_s) : timeout_s);
}

static void retry_late(Timer *timer)
{
    Transfer *transfer = OWNER_OF(timer, Transfer, timer);
    begin_stall(transfer, "the acknowledgement comes after the timeout");
    if (count_timeout(transfer))
        await_acknowledgement(transfer);
}

static void drained(Flow *flow)
{
    Transfer *transfer = OWNER_OF(flow, Transfer, flow);
    Transport *transport = transfer->transport;
    double latency_s = flow->path.latency_s;
    if (fabric_is_impaired(transport->fabric))
        latency_s = fabric_latency_s(transport->fabric, &flow->path);
    transfer->drained_s = MAX(transport->events->now_s, transfer->start_s);
    transfer->arrival_s = MAX(transfer->arrival_s, transfer->drained_s + latency_s + transfer->receive_s);
    transfer->timeouts_due =
        2 * latency_s < transport->timeout_s ? 0 : (int)fmin(2 * latency_s / transport->timeout_s, 8);
    transfer->drained = transfer->timeouts_due <= transport->config.retry_cnt;
    await_acknowledgement(transfer);
    Transfer *successor = transfer->successor;
    if (successor && transfer->drained) {
        successor->arrival_s = transfer->arrival_s;
        set_timer(successor, depart_now, successor->start_s);
    }
}

/* A connection needs the way back too, for its acknowledgements. */
static bool find_route(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    const Port *sender = &transport->ports[transfer->from];
    const Port *receiver = &transport->ports[transfer->to];
    Endpoint from = sender->endpoint;
    Endpoint to = receiver->endpoint;
    if (transfer->rail >= 0)
        from.rail = to.rail = transfer->rail;
    if (!fabric_route(transport->fabric, from, to, &transfer->flow.path))
        return false;
    if (transport->any_closed && (sender->closed || receiver->closed))
        return false;
    Path back;
    if (!fabric_is_impaired(transport->fabric) || fabric_route(transport->fabric, to, from, &back))
        return true;
    transfer->flow.path = back;
    return false;
}

static void depart(Transfer *transfer)
{
    if (!find_route(transfer)) {
        stall(transfer);
        return;
    }
    end_stall(transfer, true);
    if (transfer->flow.remaining_bytes > 0)
        flows_start(transfer->transport->flows, &transfer->flow);
    else
        drained(&transfer->flow);
}

void transport_send(Transport *transport, Transfer *transfer)
{
    bool same_node =
        transport->ports[transfer->from].endpoint.node == transport->ports[transfer->to].endpoint.node;
    Costs costs = costs_of_transfer(&transport->config, transfer->cargo, transfer->size_bytes, same_node,
                                    transfer->kernel);
    bool bulk = transfer->cargo == CARGO_BULK;
    transfer->transport = transport;
    /* The adapter moves bulk data without the sender's processor. */
    transfer->start_s = bulk ? transport->events->now_s + costs.send_s
                             : transport_occupy(transport, transfer->from, costs.send_s);
    if (costs.pull_s > 0)
        transfer->start_s = transport_occupy(transport, transfer->to, costs.pull_s) - costs.pull_s;
    transfer->receive_s = costs.receive_s;
    transfer->arrival_s = 0;
    transfer->backlog = 0;
    transfer->drained = false;
    transfer->successor = NULL;
    transfer->flow.remaining_bytes = costs.wire_bytes;
    transfer->flow.max_bytes_per_s = costs.max_bytes_per_s;
    transfer->flow.drained = drained;
    transfer->flow.interrupted = interrupted;
    transfer->connection = (uint64_t)transfer->from << 36 | (uint64_t)transfer->to << 12 |
                           (uint64_t)(transfer->rail + 1) << 1 | bulk;

    Transfer *previous =
        transfer->cargo == CARGO_REPLY ? NULL : connections_append(&transport->connections, transfer);
    if (previous) {
        previous->successor = transfer;
        transfer->arrival_s = previous->arrival_s;
    }
    if (previous && !previous->drained)
        transfer->backlog = previous->backlog + 1;
    else
        depart_when_due(transfer);
}
