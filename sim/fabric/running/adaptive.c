#include "sim/fabric/running/adaptive.h"

#include <math.h>

/* Enough to try every spine of a two-level tree. */
enum { MOST_SWITCHES_TRIED = 96, MOST_CHOICES = 256 };

typedef struct {
    Fabric *fabric;
    const Distance *distances;
    int last_channel;
    int n_tries_left;
    Path trial;
    Path *best;
    double best_bytes_per_s;
} Search;

static double share_of_a_new_flow(const Fabric *fabric, int channel)
{
    int count;
    flows_on(fabric->flows, channel, &count);
    return fabric->links[channel / 2].phase == LINK_ACTIVE
               ? flows_capacity(fabric->flows, channel) / (count + 1)
               : 0;
}

static void extend(Search *search, int at, double bytes_per_s)
{
    Fabric *fabric = search->fabric;
    if (search->distances[at].hops == 0) {
        *search->best = search->trial;
        search->best->channels[search->best->length++] = search->last_channel;
        search->best_bytes_per_s = bytes_per_s;
        return;
    }
    int *all = fabric->router->choices;
    int n_all = distances_next_ports(fabric->topology, fabric->router->unusable, search->distances, at, all);
    /* Equal choices are taken in turn, so that no two flows stay together. */
    int choices[MOST_CHOICES];
    int count = MIN(n_all, MOST_CHOICES);
    uint64_t turn = n_all > 1 ? fabric->n_turns++ * 0x9e3779b97f4a7c15U >> 40 : 0;
    for (int i = 0; i < count; i++)
        choices[i] = all[(turn + i) % n_all];
    for (int i = 0; i < count && search->n_tries_left > 0 && search->best_bytes_per_s < bytes_per_s; i++) {
        Port port = topology_ports(fabric->topology, at)[choices[i]];
        double share = MIN(bytes_per_s, share_of_a_new_flow(fabric, port.channel));
        if (share <= search->best_bytes_per_s)
            continue;
        search->n_tries_left--;
        search->trial.channels[search->trial.length++] = port.channel;
        extend(search, port.peer, share);
        search->trial.length--;
    }
}

bool adaptive_steer(Fabric *fabric, int to, Path *path)
{
    int first = path->channels[0];
    int last = path->channels[path->length - 1];
    double enough_bytes_per_s =
        MIN(flows_capacity(fabric->flows, first), flows_capacity(fabric->flows, last));
    double present_bytes_per_s = enough_bytes_per_s;
    for (int i = 1; i + 1 < path->length; i++)
        present_bytes_per_s = MIN(present_bytes_per_s, share_of_a_new_flow(fabric, path->channels[i]));
    if (present_bytes_per_s == enough_bytes_per_s)
        return false;
    int leaf = topology_channel_source(fabric->topology, first ^ 1).vertex;
    Search search = {fabric,
                     router_distances(fabric->router, fabric->topology->hcas[to].leaf),
                     last,
                     .n_tries_left = MOST_SWITCHES_TRIED,
                     .trial = {1, {first}},
                     .best = path,
                     .best_bytes_per_s = nextafter(present_bytes_per_s, 0)};
    if (search.distances[leaf].hops + 2 <= PATH_MAX_CHANNELS)
        extend(&search, leaf, enough_bytes_per_s);
    return search.best_bytes_per_s < enough_bytes_per_s;
}
