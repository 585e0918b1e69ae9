#include "sim/fabric/routing/router.h"

Router *router_new(const Tables *tables)
{
    Router *router = g_new0(Router, 1);
    router->tables = tables;
    router->unusable = g_new0(bool, tables->topology->n_links);
    router->distances = g_new0(Distance *, tables->topology->n_switches);
    router->choices = g_new(int, NO_PORT);
    return router;
}

static void forget_distances(Router *router)
{
    for (int i = 0; i < router->tables->topology->n_switches; i++)
        g_clear_pointer(&router->distances[i], g_free);
    router->distances_are_stale = false;
}

void router_free(Router *router)
{
    forget_distances(router);
    g_free(router->distances);
    g_free(router->unusable);
    g_free(router->choices);
    g_free(router);
}

void router_set_usable(Router *router, int link, bool usable)
{
    if (router->unusable[link] == !usable)
        return;
    router->unusable[link] = !usable;
    router->n_unusable += usable ? -1 : 1;
    router->distances_are_stale |= router->tables->topology->links[link].ends[0].vertex >= 0;
}

const Distance *router_distances(Router *router, int destination)
{
    const Tables *tables = router->tables;
    if (router->distances_are_stale)
        forget_distances(router);
    if (!router->distances[destination]) {
        router->distances[destination] = g_new(Distance, tables->topology->n_switches);
        distances_find(tables->topology, router->unusable, tables->routing != ROUTING_MIN_HOP, destination,
                       router->distances[destination]);
    }
    return router->distances[destination];
}

/* The hops from a switch to an adapter by the healthy tables; 0 if they fail or cross a link of `unusable`,
 * which may be NULL. */
static int count_hops(const Tables *tables, const bool *unusable, int at, int to)
{
    int hops = 0;
    for (; at >= 0 && hops < PATH_MAX_CHANNELS; hops++) {
        const Port *port = tables_port(tables, at, to);
        if (!port || (unusable && unusable[port->channel / 2]))
            return 0;
        at = port->peer;
    }
    return at == ~to ? hops : 0;
}

/* The destinations of a lost port lie about count + 1 apart, so this deals them out in turn. */
static int turn_of(const Tables *tables, int to, int count)
{
    return (tables->positions[to] / (count + 1) + tables->positions[to] % (count + 1)) % count;
}

/* Mostly, another neighbour on the level of the lost one has a working entry that is just as short. That
 * spares a search of the whole fabric. */
static const Port *sidestep(Router *router, int at, int to)
{
    const Tables *tables = router->tables;
    const Switch *switches = tables->topology->switches;
    const Port *ports = topology_ports(tables->topology, at);
    const Port *lost = tables_port(tables, at, to);
    int count = 0;
    for (int i = 0; lost && lost->peer >= 0 && i < switches[at].n_ports; i++)
        if (ports[i].peer >= 0 && !router->unusable[ports[i].channel / 2] &&
            switches[ports[i].peer].level == switches[lost->peer].level)
            router->choices[count++] = i;
    int healthy_hops = count_hops(tables, NULL, at, to);
    for (int i = 0; i < count; i++) {
        const Port *port = &ports[router->choices[(turn_of(tables, to, count) + i) % count]];
        int hops = count_hops(tables, router->unusable, port->peer, to);
        if (hops && hops < healthy_hops)
            return port;
    }
    return NULL;
}

static const Port *repaired_port(Router *router, int at, int to)
{
    const Tables *tables = router->tables;
    if (count_hops(tables, router->unusable, at, to))
        return tables_port(tables, at, to);
    const Port *beside = sidestep(router, at, to);
    if (beside)
        return beside;
    const Distance *distances = router_distances(router, tables->topology->hcas[to].leaf);
    int count = distances_next_ports(tables->topology, router->unusable, distances, at, router->choices);
    return count ? &topology_ports(tables->topology, at)[router->choices[turn_of(tables, to, count)]] : NULL;
}

bool router_detour(Router *router, int from, int to, Path *path)
{
    const Hca *hcas = router->tables->topology->hcas;
    if (router->unusable[hcas[from].link] || router->unusable[hcas[to].link])
        return false;
    Path detour = {.length = 1, .channels = {2 * hcas[from].link}};
    for (int at = hcas[from].leaf; at != ~to;) {
        const Port *port = detour.length < PATH_MAX_CHANNELS ? repaired_port(router, at, to) : NULL;
        if (!port)
            return false;
        detour.channels[detour.length++] = port->channel;
        at = port->peer;
    }
    *path = detour;
    return true;
}
