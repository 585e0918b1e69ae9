/* usage: fabric-costs [KEY=VALUE]...
 * The CPU time to build a platform, to route a message, and to reroute around one dead uplink. */
#include "sim/base/error.h"
#include "sim/fabric/fabric.h"
#include "sim/fabric/topology/topology.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { N_ROUTES = 1 << 22 };

static double lap_s(void)
{
    static clock_t before;
    clock_t start = before;
    before = clock();
    return (double)(before - start) / CLOCKS_PER_SEC;
}

static void ignore(Recorder *recorder G_GNUC_UNUSED, const Record *item G_GNUC_UNUSED)
{
}

/* Each node in turn sends to the one at a distance that doubles from pass to pass. */
static void time_routes(Fabric *fabric, int n_nodes, const char *state)
{
    lap_s();
    for (int i = 0, distance = 1; i < N_ROUTES; distance = 2 * distance < n_nodes ? 2 * distance : 1) {
        Path path;
        for (int from = 0; from < n_nodes && i < N_ROUTES; from++, i++)
            fabric_route(fabric, (Endpoint){from}, (Endpoint){(from + distance) % n_nodes}, &path);
    }
    printf("a route, %s: %.0f ns\n", state, lap_s() / N_ROUTES * 1e9);
}

/* Repairs are lazy, so this asks for the route from the link's leaf to every adapter, and back. */
static void time_reroute(const Topology *topology, Fabric *fabric, Events *events)
{
    static Cause cause;
    const Port *port = topology_ports(topology, topology->hcas[0].leaf);
    while (port->peer < 0)
        port++;
    lap_s();
    FabricHooks hooks = fabric_hooks(fabric);
    hooks.impair(hooks.self, &cause, (Part){PART_LINK, port->channel / 2}, &(Impairment){.down = true});
    events_run_until(events, 100);
    for (int hca = 0; hca < topology->n_hcas; hca++) {
        int node = topology->hcas[hca].node;
        Endpoint far = {node, 0, hca - topology->nodes[node].first_hca};
        Path path;
        fabric_route(fabric, (Endpoint){0}, far, &path);
        fabric_route(fabric, far, (Endpoint){0}, &path);
    }
    printf("reroute: %.1f ms\n", lap_s() * 1e3);
}

static bool configure(PlatformConfig *config, char **settings, GError **error)
{
    params_init(platform_params, config);
    for (; *settings; settings++) {
        g_auto(GStrv) pair = g_strsplit(*settings, "=", 2);
        const Param *param = g_strv_length(pair) == 2 ? params_find(platform_params, pair[0]) : NULL;
        if (!param)
            return error_bad_input(error, "'%s' is not a platform's KEY=VALUE", *settings);
        if (!param_set(param, config, pair[1], error))
            return false;
    }
    return true;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    PlatformConfig config;
    GError *error = NULL;
    lap_s();
    Platform *platform = configure(&config, argv + 1, &error) ? platform_new(&config, 0, 1, &error) : NULL;
    if (!platform || platform_topology(platform)->n_levels < 2) {
        fprintf(stderr, "%s\n", error ? error->message : "the platform has no uplinks");
        return ERROR_BAD_INPUT;
    }
    const Topology *topology = platform_topology(platform);
    Events *events = events_new();
    Recorder recorder = {ignore};
    Fabric *fabric = fabric_new(platform, events, &recorder);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%d adapters, built and routed: %.3f s, %ld MB\n", topology->n_hcas, lap_s(),
           usage.ru_maxrss / 1000);
    time_routes(fabric, topology->n_nodes, "healthy");
    time_reroute(topology, fabric, events);
    time_routes(fabric, topology->n_nodes, "rerouted");
    return 0;
}
