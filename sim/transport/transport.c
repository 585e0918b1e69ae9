#include "sim/transport/transport.h"

#include "collectives/offload.h"
#include "sim/transport/connections.h"
#include "sim/transport/rails.h"
#include "sim/transport/stalls.h"
#include "sim/transport/stripes.h"

#include <math.h>

#define TIMEOUT_UNIT_S 4.096e-6

typedef struct {
    Endpoint endpoint;
    bool closed, abandoned;
    double busy_until_s;
    Outlet outlet;
} Port;

struct Transport {
    TransportConfig config;
    double timeout_s;
    Fabric *fabric;
    Events *events;
    Port *ports;
    bool any_closed, is_adaptive, limits_memory;
    Connections connections;
    Stalls stalls;
    RailFailover failover;
};

static void depart(Transfer *transfer);

Transport *transport_new(const TransportConfig *config, Fabric *fabric, Events *events, Recorder *recorder,
                         const Endpoint *endpoints, int n_ranks)
{
    Transport *transport = g_new(Transport, 1);
    *transport = (Transport){transport_config_resolve(config), .fabric = fabric,
                             .failover = {fabric, recorder},   .events = events,
                             .ports = g_new0(Port, n_ranks),   .stalls = {recorder}};
    transport->timeout_s =
        transport->config.timeout ? ldexp(TIMEOUT_UNIT_S, transport->config.timeout) : INFINITY;
    transport->is_adaptive = fabric_is_adaptive(fabric);
    transport->limits_memory =
        transport->config.stack != STACK_NCCL && isfinite(transport->config.node_bytes_per_s);
    if (transport->limits_memory)
        fabric_limit_memory(fabric, transport->config.node_bytes_per_s);
    for (int i = 0; i < n_ranks; i++)
        transport->ports[i].endpoint = endpoints[i];
    return transport;
}

void transport_free(Transport *transport)
{
    g_free(transport->connections.buckets);
    g_free(transport->stalls.link);
    rail_failover_clear(&transport->failover);
    g_free(transport->ports);
    g_free(transport);
}

Endpoint transport_endpoint(const Transport *transport, int rank)
{
    return transport->ports[rank].endpoint;
}

void transport_move(Transport *transport, int rank, int node)
{
    transport->ports[rank].endpoint.node = node;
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
    Transport *transport = transfer->transport;
    if (!transfer->successor && transfer->cargo != CARGO_REPLY)
        connections_remove(&transport->connections, &transport->ports[transfer->from].outlet, transfer);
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
        transfer->rail == RAIL_AGGREGATED
            ? g_strdup_printf("retry exceeded (12) in SHARP's tree at %s", link)
            : g_strdup_printf("retry exceeded (12) towards rank %d at %s", transfer->to, link);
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

static inline Endpoint own_endpoint(const Transfer *transfer, int rank)
{
    Endpoint endpoint = transfer->transport->ports[rank].endpoint;
    endpoint.rail = (transfer->rail >= 0 ? transfer->rail : endpoint.rail) + transfer->stripe;
    return endpoint;
}

static inline Endpoint endpoint_of(const Transfer *transfer, int rank)
{
    RailFailover *failover = &transfer->transport->failover;
    Endpoint endpoint = own_endpoint(transfer, rank);
    return failover->given_up ? rail_failover_redirect(failover, endpoint) : endpoint;
}

static bool fails_over(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    if (!transport->config.rail_failover || transfer->failed_over || transport->ports[transfer->to].closed)
        return false;
    double now_s = transport->events->now_s;
    transfer->failed_over = true;
    bool sender_moves =
        rail_failover_give_up(&transport->failover, own_endpoint(transfer, transfer->from), now_s);
    return rail_failover_give_up(&transport->failover, own_endpoint(transfer, transfer->to), now_s) ||
           sender_moves;
}

/* False if this timeout was the last. */
static bool count_timeout(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    fabric_note_timeout(transport->fabric, endpoint_of(transfer, transfer->from));
    bool exhausted = ++transfer->timeouts > transport->config.retry_cnt;
    if (exhausted && !is_futile(transfer) && !transfer->timeouts_due && fails_over(transfer)) {
        transfer->timeouts = 0;
        return true;
    }
    if (exhausted || is_futile(transfer)) {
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

static void depart_now(Timer *timer)
{
    depart(OWNER_OF(timer, Transfer, timer));
}

static void stall(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    if (is_futile(transfer)) {
        set_timer(transfer, give_up, transport->events->now_s);
        return;
    }
    begin_stall(transfer, "packets are lost");
    /* Once a switch has healed the route, later packets get through and the receiver asks for the lost ones.
     */
    double healed_s = fabric_healing_time_s(transport->fabric, &transfer->flow.path);
    double timeout_s = transport->events->now_s + transport->timeout_s;
    set_timer(transfer, healed_s < timeout_s ? depart_now : retry, MIN(healed_s, timeout_s));
}

static void interrupted(Flow *flow)
{
    Transfer *transfer = OWNER_OF(flow, Transfer, flow);
    fabric_note_flow_end(transfer->transport->fabric, flow);
    fabric_locate_loss(transfer->transport->fabric, &flow->path);
    transfer->unsent_bytes += flow->remaining_bytes;
    stall(transfer);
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

static void last_byte_left(Transfer *transfer)
{
    Flow *flow = &transfer->flow;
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

static void drained(Flow *flow)
{
    Transfer *transfer = OWNER_OF(flow, Transfer, flow);
    fabric_note_flow_end(transfer->transport->fabric, flow);
    if (transfer->unsent_bytes > 0)
        depart(transfer);
    else
        last_byte_left(transfer);
}

/* A connection needs the way back too, for its acknowledgements. */
static bool find_route(Transfer *transfer)
{
    Transport *transport = transfer->transport;
    const Port *sender = &transport->ports[transfer->from];
    const Port *receiver = &transport->ports[transfer->to];
    Endpoint from = endpoint_of(transfer, transfer->from);
    Endpoint to = endpoint_of(transfer, transfer->to);
    Flow *flow = &transfer->flow;
    if (transfer->rail == RAIL_AGGREGATED && transfer->size_bytes)
        return fabric_route_aggregated(transport->fabric, from, &flow->path, &flow->max_bytes_per_s);
    if (!fabric_route(transport->fabric, from, to, &flow->path))
        return false;
    if (transport->limits_memory && from.node == to.node && transfer->cargo == CARGO_BULK)
        fabric_route_through_memory(transport->fabric, from.node, &flow->path);
    if (transport->any_closed && (sender->closed || receiver->closed))
        return false;
    Path back;
    if (!fabric_may_lose_routes(transport->fabric) || fabric_route(transport->fabric, to, from, &back))
        return true;
    transfer->flow.path = back;
    return false;
}

/* Moves the next piece of the message into its flow. False if it is lost on the way. */
static bool load_flow(Transfer *transfer)
{
    Fabric *fabric = transfer->transport->fabric;
    Flow *flow = &transfer->flow;
    double piece_bytes = transfer->wire_bytes;
    if (transfer->transport->is_adaptive &&
        !fabric_steer(fabric, &flow->path, transfer->wire_bytes, &piece_bytes))
        return false;
    bool is_last = piece_bytes >= MIN(transfer->unsent_bytes, transfer->wire_bytes);
    piece_bytes = is_last ? transfer->unsent_bytes : piece_bytes;
    flow->remaining_bytes = piece_bytes;
    if (fabric_is_impaired(fabric) &&
        !fabric_draw_losses(fabric, &flow->path, piece_bytes, is_last, &flow->remaining_bytes))
        return false;
    transfer->unsent_bytes -= piece_bytes;
    return true;
}

static void depart(Transfer *transfer)
{
    if (!find_route(transfer) || !load_flow(transfer)) {
        stall(transfer);
        return;
    }
    end_stall(transfer, true);
    if (transfer->flow.remaining_bytes > 0)
        fabric_start_flow(transfer->transport->fabric, &transfer->flow);
    else
        last_byte_left(transfer);
}

static void send_stripe(Transport *transport, Transfer *transfer, Costs costs)
{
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
    transfer->drained = transfer->failed_over = false;
    transfer->timeouts_due = 0;
    transfer->successor = NULL;
    transfer->wire_bytes = transfer->unsent_bytes = costs.wire_bytes;
    transfer->flow.max_bytes_per_s = costs.max_bytes_per_s;
    transfer->flow.drained = drained;
    transfer->flow.interrupted = interrupted;
    transfer->connection = (uint64_t)transfer->from << 36 | (uint64_t)transfer->to << 12 |
                           (uint64_t)transfer->stripe << 8 |
                           (uint64_t)(transfer->rail - RAIL_AGGREGATED) << 1 | bulk;

    Transfer *previous =
        transfer->cargo == CARGO_REPLY
            ? NULL
            : connections_append(&transport->connections, &transport->ports[transfer->from].outlet, transfer);
    if (previous) {
        previous->successor = transfer;
        transfer->arrival_s = previous->arrival_s;
    }
    if (previous && !previous->drained)
        transfer->backlog = previous->backlog + 1;
    else
        depart_when_due(transfer);
}

static void arrive_at_once(Timer *timer)
{
    Transfer *transfer = OWNER_OF(timer, Transfer, timer);
    transfer->handler->arrived(transfer);
}

Costs transport_costs(const Transport *transport, const Transfer *transfer)
{
    bool same_node =
        transport->ports[transfer->from].endpoint.node == transport->ports[transfer->to].endpoint.node;
    return costs_of_transfer(&transport->config, transfer->cargo, transfer->size_bytes, same_node,
                             transfer->kernel);
}

static int count_stripes(const Transport *transport, const Transfer *transfer)
{
    int from_node = transport->ports[transfer->from].endpoint.node;
    int to_node = transport->ports[transfer->to].endpoint.node;
    if (transfer->cargo != CARGO_BULK || transfer->rail != -1 || from_node == to_node)
        return 1;
    int n_rails =
        MIN(fabric_node_rails(transport->fabric, from_node), fabric_node_rails(transport->fabric, to_node));
    return MIN(n_rails, transport->config.max_rails);
}

void transport_send(Transport *transport, Transfer *transfer)
{
    transfer->transport = transport;
    transfer->stripe = transfer->backlog = 0;
    bool streams = transfer->rail == RAIL_AGGREGATED && transfer->size_bytes;
    if (transfer->rail < -1 && !streams) {
        set_timer(transfer, arrive_at_once, transport_occupy(transport, transfer->from, 0));
        return;
    }
    Costs costs = transport_costs(transport, transfer);
    int n_stripes = count_stripes(transport, transfer);
    Transfer *stripes = n_stripes > 1 ? stripes_new(transfer, n_stripes) : transfer;
    if (n_stripes > 1) {
        costs.wire_bytes /= n_stripes;
        costs.max_bytes_per_s /= n_stripes;
    }
    for (int i = 0; i < n_stripes; i++)
        send_stripe(transport, &stripes[i], costs);
}

bool transport_quote(Transport *transport, Transfer *transfer, double *transit_s)
{
    transfer->transport = transport;
    if (transfer->rail < -1 || count_stripes(transport, transfer) > 1 || !find_route(transfer))
        return false;
    Costs costs = transport_costs(transport, transfer);
    const Path *path = &transfer->flow.path;
    double bytes_per_s = costs.max_bytes_per_s;
    for (int i = 0; i < path->length; i++)
        bytes_per_s = MIN(bytes_per_s, flows_capacity(fabric_flows(transport->fabric), path->channels[i]));
    transfer->wire_bytes = costs.wire_bytes;
    *transit_s = costs.wire_bytes / bytes_per_s + fabric_latency_s(transport->fabric, path) + costs.receive_s;
    return true;
}

uint64_t transport_stalls(const Transport *transport)
{
    return transport->stalls.n_begun;
}
