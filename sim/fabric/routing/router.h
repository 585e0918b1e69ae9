/* Routes around the links that the subnet manager has taken out of use. An entry whose whole path still works
 * is kept; any other leads to a neighbour whose entry is kept, or that is nearer in what remains, so no route
 * can loop. Repairs are worked out for a destination when it is first asked for, and depend only on the set
 * of links. */
#pragma once

#include "sim/fabric/flows.h"
#include "sim/fabric/routing/distances.h"
#include "sim/fabric/routing/tables.h"

typedef struct {
    const Tables *tables;
    bool *unusable; /* by link */
    int n_unusable;
    Distance **distances; /* by destination switch; NULL until needed */
    bool distances_are_stale;
    int *choices; /* scratch */
} Router;

Router *router_new(const Tables *tables);
void router_free(Router *router);

void router_set_usable(Router *router, int link, bool usable);

/* To switch `destination`, over the usable links. Holds until they change. */
const Distance *router_distances(Router *router, int destination);

/* The channels from one adapter to another by the healthy tables. False if the tables end or loop first. */
static inline bool tables_trace(const Tables *tables, int from, int to, Path *path)
{
    const Hca *source = &tables->topology->hcas[from];
    path->channels[0] = 2 * source->link;
    int length = 1;
    int at = source->leaf;
    for (const Port *port; at >= 0 && length < PATH_MAX_CHANNELS && (port = tables_port(tables, at, to));) {
        path->channels[length++] = port->channel;
        at = port->peer;
    }
    path->length = length;
    return at == ~to;
}

/* Replaces a path from tables_trace that crosses an unusable link. False, with the path left alone, if
 * nothing joins the two. */
bool router_detour(Router *router, int from, int to, Path *path);
