/* How far each switch is from one destination switch, and which of its ports lead nearer. */
#pragma once

#include "sim/fabric/topology/topology.h"

typedef enum {
    WAY_NONE,
    WAY_DOWN,
    WAY_UP, /* and then down */
    WAY_ANY
} Way;

typedef struct {
    uint8_t way; /* a Way */
    uint8_t hops;
} Distance;

/* Fills `out`, an entry a switch. `unusable` marks links, and may be NULL. With `up_down`, a route never
 * rises after it has descended, unless the switch has no other. */
void distances_find(const Topology *topology, const bool *unusable, bool up_down, int destination,
                    Distance *out);

/* Writes the places, among the ports of switch `index`, of those that lead nearer. Returns how many. */
int distances_next_ports(const Topology *topology, const bool *unusable, const Distance *distances, int index,
                         int *out);
