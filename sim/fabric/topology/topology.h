/* The cabling of a cluster, generated or imported: nodes, their adapters, switches and links. */
#pragma once

#include "sim/base/link_rate.h"

#include <glib.h>
#include <stdint.h>

/* A vertex is a switch's index, or the complement (~) of an adapter's.
 * Channel 2 * link runs from a link's first end to its second, and channel 2 * link + 1 runs back. */

typedef struct {
    int vertex;
    int number; /* as printed on the device */
} LinkEnd;

typedef struct {
    LinkEnd ends[2]; /* an adapter is always the first */
    int lanes;
    Generation generation;
    double bytes_per_s;
} Link;

typedef struct {
    int channel; /* that leaves by it */
    int peer;    /* a vertex */
} Port;

typedef struct {
    const char *name;
    uint64_t guid; /* 0 if unknown */
    int level;     /* 1 for leaves */
    int first_port, n_ports;
    int n_hcas;
} Switch;

/* One cabled port of an adapter. */
typedef struct {
    const char *device; /* its name within the node */
    uint64_t guid;      /* of the adapter, which may have two ports; 0 if unknown */
    uint64_t port_guid; /* 0 if unknown */
    int lid;            /* 0 if unknown */
    int node;
    int link;
    int leaf; /* the switch that it joins */
} Hca;

typedef struct {
    const char *name;
    int first_hca, n_hcas;
} Node;

typedef struct Topology {
    int n_nodes, n_hcas, n_switches, n_links;
    int n_levels;
    Node *nodes;
    Hca *hcas;
    Switch *switches;
    Link *links;
    Port *ports;                           /* of each switch, in the order of their links */
    int *lowest_first;                     /* the switches by level, then by index */
    GStringChunk *text;                    /* holds the names */
    GHashTable *node_names, *switch_names; /* name or alias to 1 + index */
} Topology;

/* With room for this many parts. Add them all, then seal it. */
Topology *topology_new(int n_nodes, int n_hcas, int n_switches, int n_links);
void topology_free(Topology *topology);

/* Each returns the new part's index. An adapter belongs to the node added last. */
int topology_add_node(Topology *topology, const char *name);
int topology_add_hca(Topology *topology, const char *device);
int topology_add_switch(Topology *topology, const char *name);
int topology_add_link(Topology *topology, LinkEnd first, LinkEnd second, int lanes, Generation generation);

void topology_name_node(Topology *topology, int index, const char *name);

/* A further name for a switch. It never displaces another. */
void topology_alias_switch(Topology *topology, int index, const char *alias);

/* Lays out the ports and works out the levels. */
void topology_seal(Topology *topology);

static inline const Port *topology_ports(const Topology *topology, int index)
{
    return &topology->ports[topology->switches[index].first_port];
}

static inline LinkEnd topology_channel_source(const Topology *topology, int channel)
{
    return topology->links[channel / 2].ends[channel % 2];
}

/* Whether switch `a` is nearer the roots than switch `b`. The index decides within a level. */
static inline bool topology_is_above(const Topology *topology, int a, int b)
{
    int rise = topology->switches[a].level - topology->switches[b].level;
    return rise > 0 || (rise == 0 && a > b);
}
