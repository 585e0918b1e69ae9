#include "sim/fabric/routing/distances.h"

#include <string.h>

enum { MOST_HOPS = 63 };

static inline bool joins_a_switch(Port port, const bool *unusable)
{
    return port.peer >= 0 && !(unusable && unusable[port.channel / 2]);
}

static inline bool may_step(const Topology *topology, Way way, int from, int to, Distance next)
{
    if (next.way == WAY_NONE || next.way > way)
        return false;
    return way == WAY_ANY || topology_is_above(topology, to, from) == (way == WAY_UP);
}

static void search_breadth_first(const Topology *topology, const bool *unusable, Way way, int destination,
                                 Distance *out)
{
    g_autofree int *queue = g_new(int, topology->n_switches);
    int length = 0;
    queue[length++] = destination;
    out[destination] = (Distance){(uint8_t)way, 0};
    for (int head = 0; head < length && out[queue[head]].hops < MOST_HOPS; head++) {
        int near = queue[head];
        const Port *ports = topology_ports(topology, near);
        for (int i = 0; i < topology->switches[near].n_ports; i++) {
            int far = ports[i].peer;
            if (joins_a_switch(ports[i], unusable) && out[far].way == WAY_NONE &&
                may_step(topology, way, far, near, out[near])) {
                out[far] = out[near];
                out[far].hops++;
                queue[length++] = far;
            }
        }
    }
}

/* Gives a switch the best distance that its neighbours offer by `way`; true if that changed it. */
static bool improve(const Topology *topology, const bool *unusable, Way way, int index, Distance *out)
{
    if (out[index].way != WAY_NONE && out[index].way != way)
        return false;
    bool changed = false;
    const Port *ports = topology_ports(topology, index);
    for (int i = 0; i < topology->switches[index].n_ports; i++) {
        if (!joins_a_switch(ports[i], unusable))
            continue;
        Distance next = out[ports[i].peer];
        int most = out[index].way == WAY_NONE ? MOST_HOPS : out[index].hops - 1;
        if (next.hops < most && may_step(topology, way, index, ports[i].peer, next)) {
            out[index] = (Distance){(uint8_t)way, next.hops};
            out[index].hops++;
            changed = true;
        }
    }
    return changed;
}

void distances_find(const Topology *topology, const bool *unusable, bool up_down, int destination,
                    Distance *out)
{
    memset(out, 0, topology->n_switches * sizeof *out);
    search_breadth_first(topology, unusable, up_down ? WAY_DOWN : WAY_ANY, destination, out);
    if (!up_down)
        return;
    for (int i = topology->n_switches - 1; i >= 0; i--)
        improve(topology, unusable, WAY_UP, topology->lowest_first[i], out);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < topology->n_switches; i++)
            changed |= improve(topology, unusable, WAY_ANY, i, out);
    }
}

int distances_next_ports(const Topology *topology, const bool *unusable, const Distance *distances, int index,
                         int *out)
{
    int count = 0;
    Distance here = distances[index];
    const Port *ports = topology_ports(topology, index);
    for (int i = 0; i < topology->switches[index].n_ports; i++) {
        if (!joins_a_switch(ports[i], unusable))
            continue;
        Distance next = distances[ports[i].peer];
        if (next.hops + 1 == here.hops && may_step(topology, here.way, index, ports[i].peer, next))
            out[count++] = i;
    }
    return count;
}
