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
Fabric *fabric_new(const Platform *platform, Events *events, Recorder *recorder, int seed);
void fabric_free(Fabric *fabric);

FabricHooks fabric_hooks(Fabric *fabric);
Flows *fabric_flows(Fabric *fabric);

/* Follows the forwarding tables as they stand, or the path inside a node, and counts a hit for each fault on
 * the way. False if packets would be lost; `path` then ends with the channel that loses them. Its latency is
 * the healthy one. */
bool fabric_route(Fabric *fabric, Endpoint from, Endpoint to, Path *path);

/* False while no fault is in force and the tables need no repair, so that every route works. */
bool fabric_is_impaired(const Fabric *fabric);

/* The latency of a path as it stands now. Counts a hit for each fault that adds to it. */
double fabric_latency_s(Fabric *fabric, const Path *path);

/* The link of a channel, as users name it. The caller frees it. */
char *fabric_channel_name(const Fabric *fabric, int channel);

/* Writes the ports table's rows for what has changed. Call it when an attempt starts and when it ends: in
 * between, it calls itself. */
void fabric_record_ports(Fabric *fabric);

/* The port counters, for the next attempt, which restores them once it has replayed the faults. */
json_t *fabric_save_counters(const Fabric *fabric);
void fabric_restore_counters(Fabric *fabric, const json_t *saved);
