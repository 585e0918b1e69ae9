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

static bool entry_still_works(const Router *router, int at, int to)
{
    for (int hops = 0; at >= 0 && hops < PATH_MAX_CHANNELS; hops++) {
        const Port *port = tables_port(router->tables, at, to);
        if (!port || router->unusable[port->channel / 2])
            return false;
        at = port->peer;
    }
    return at == ~to;
}

static const Port *repaired_port(Router *router, int at, int to)
{
    const Tables *tables = router->tables;
    if (entry_still_works(router, at, to))
        return tables_port(tables, at, to);
    const Distance *distances = router_distances(router, tables->topology->hcas[to].leaf);
    int count = distances_next_ports(tables->topology, router->unusable, distances, at, router->choices);
    if (count == 0)
        return NULL;
    /* The destinations of a lost port lie about count + 1 apart, so this deals them out in turn. */
    int turn = tables->positions[to];
    return &topology_ports(tables->topology,
                           at)[router->choices[(turn / (count + 1) + turn % (count + 1)) % count]];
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
