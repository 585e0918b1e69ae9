/* The fabric while a job runs: link state, forwarding tables, the subnet manager and counters. */
#pragma once

#include "sim/base/fabric_hooks.h"
#include "sim/base/record.h"
#include "sim/fabric/flows.h"
#include "sim/fabric/platform.h"

#include <jansson.h>

typedef struct Fabric Fabric;

/* Where a rank's traffic enters the fabric. */
typedef struct {
    int node;
    int slot; /* among the ranks of the node */
    int rail; /* among the adapters of the node */
} Endpoint;

/* Borrows all that it is given. Its own timers are background timers. */
Fabric *fabric_new(const Platform *platform, Events *events, Recorder *recorder);
void fabric_free(Fabric *fabric);

FabricHooks fabric_hooks(Fabric *fabric);
Flows *fabric_flows(Fabric *fabric);

/* Follows the forwarding tables as they stand, or the path inside a node, and counts a hit for each fault on
 * the way. False if packets would be lost; `path` then ends with the channel that loses them. Its latency is
 * the healthy one. */
bool fabric_route(Fabric *fabric, Endpoint from, Endpoint to, Path *path);

/* Each node has a channel for its memory, which a path inside the node can be made to cross. */
void fabric_limit_memory(Fabric *fabric, double bytes_per_s);
void fabric_route_through_memory(const Fabric *fabric, int node, Path *path);

/* False while no fault is in force and the tables need no repair, so that every route works. */
bool fabric_is_impaired(const Fabric *fabric);

/* False while the faults in force only slow routes down. */
bool fabric_may_lose_routes(const Fabric *fabric);

/* The latency of a path as it stands now. Counts a hit for each fault that adds to it. */
double fabric_latency_s(Fabric *fabric, const Path *path);

/* False while chance, a credit stall or adaptive routing makes one message's time differ from the next one's.
 */
bool fabric_is_predictable(const Fabric *fabric);

bool fabric_is_adaptive(const Fabric *fabric);

/* For adaptive routing: may move a message's route onto a less busy path, and set `piece_bytes` to how much
 * of it to send before asking again. False as for fabric_route. */
bool fabric_steer(Fabric *fabric, Path *path, double message_bytes, double *piece_bytes);

/* Draws the packets that bad links drop, and adds what go-back-N sends again to `resent_bytes`. False if the
 * bytes end a message and their last packet is lost, which only a timeout reveals; `path` then ends at the
 * bad link. */
bool fabric_draw_losses(Fabric *fabric, Path *path, double bytes, bool is_last, double *resent_bytes);

/* As fabric_route, for one stream into SHARP's tree and the result that comes down. Lowers `max_bytes_per_s`
 * to what the links of the tree allow. */
bool fabric_route_aggregated(Fabric *fabric, Endpoint member, Path *path, double *max_bytes_per_s);

/* The job's flows start here, and are reported when they have drained or been interrupted. */
void fabric_start_flow(Fabric *fabric, Flow *flow);
void fabric_note_flow_end(Fabric *fabric, const Flow *flow);

/* Cuts the path of an interrupted flow short, so that it ends with the channel that is down. */
void fabric_locate_loss(const Fabric *fabric, Path *path);

/* Counts a timeout at the sender's adapter. */
void fabric_note_timeout(Fabric *fabric, Endpoint sender);

/* When the switches will have healed the channel that lost a path's packets; INFINITY if they will not. */
double fabric_healing_time_s(const Fabric *fabric, const Path *path);

/* The adapter of an endpoint, whose rail may be any number. The caller frees the name. */
int fabric_hca(const Fabric *fabric, Endpoint endpoint);
char *fabric_hca_name(const Fabric *fabric, Endpoint endpoint);

int fabric_node_rails(const Fabric *fabric, int node);
bool fabric_rail_is_up(const Fabric *fabric, Endpoint endpoint);

/* For how long the bytes of `samples` (ChannelSamples) keep the busiest of their channels full. */
double fabric_busiest_s(const Fabric *fabric, const GArray *samples, bool only_between_switches);

/* The link of a channel, as users name it. The caller frees it. */
char *fabric_channel_name(const Fabric *fabric, int channel);

/* Writes the ports table's rows for what has changed. Call it when an attempt starts and when it ends: in
 * between, it calls itself. */
void fabric_record_ports(Fabric *fabric);

/* The port counters, for the next attempt, which restores them once it has replayed the faults. */
json_t *fabric_save_counters(const Fabric *fabric);
void fabric_restore_counters(Fabric *fabric, const json_t *saved);
