#include "sim/fabric/formats/survey.h"

#include "sim/base/error.h"

#include <string.h>

/* A cabled port of an adapter, under the names that it will have. */
typedef struct {
    Device *device;
    int number;
    bool has_host_name;
    char *host, *name;
} HostPort;

typedef struct {
    LinkEnd ends[2];
    int nth; /* among the cables between the same two switches */
    const Plug *rated;
} Cable;

static void device_free(void *data)
{
    Device *device = data;
    g_free(device->id);
    g_free(device->description);
    g_array_unref(device->plugs);
    g_free(device);
}

Survey *survey_new(const TextFile *file)
{
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){file, g_ptr_array_new_with_free_func(device_free),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    return survey;
}

void survey_free(Survey *survey)
{
    g_hash_table_unref(survey->by_id);
    g_ptr_array_unref(survey->devices);
    g_free(survey);
}

Device *survey_device(Survey *survey, const char *id)
{
    Device *device = g_hash_table_lookup(survey->by_id, id);
    if (device)
        return device;
    device = g_new(Device, 1);
    *device = (Device){.id = g_strdup(id), .line = -1, .plugs = g_array_new(false, true, sizeof(Plug))};
    g_ptr_array_add(survey->devices, device);
    g_hash_table_insert(survey->by_id, device->id, device);
    return device;
}

Plug *device_plug(Device *device, int number)
{
    if (number >= (int)device->plugs->len)
        g_array_set_size(device->plugs, number + 1);
    return &g_array_index(device->plugs, Plug, number);
}

static bool check_plug(const Survey *survey, const Device *device, int number, GError **error)
{
    const Plug plug = g_array_index(device->plugs, Plug, number);
    if (!plug.peer)
        return true;
    const Plug *far = device_plug(plug.peer, plug.peer_number);
    if (!far->peer)
        return text_file_refuse(
            survey->file, plug.line, error,
            "this cable leads to port %d of %s, which the file does not list; is it truncated?",
            plug.peer_number, plug.peer->id);
    if (far->peer != device || far->peer_number != number ||
        (plug.peer == device && plug.peer_number == number))
        return text_file_refuse(
            survey->file, plug.line, error,
            "this cable leads to port %d of %s, but line %d joins that port to port %d of %s",
            plug.peer_number, plug.peer->id, far->line + 1, far->peer_number, far->peer->id);
    if (device->kind != DEVICE_SWITCH && plug.peer->kind != DEVICE_SWITCH)
        return text_file_refuse(
            survey->file, plug.line, error,
            "this cable joins two adapters; for nodes without a switch, use tree: \"1;2;1;1\"");
    return true;
}

static bool is_host_adapter(const Device *device)
{
    return device->kind == DEVICE_ADAPTER && !strstr(device->description, "Aggregation Node");
}

/* Counts how often each text occurs. */
static GHashTable *tally_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int tally_of(GHashTable *tally, const char *text)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tally, text));
}

static void tally_add(GHashTable *tally, const char *text)
{
    g_hash_table_insert(tally, g_strdup(text), GINT_TO_POINTER(tally_of(tally, text) + 1));
}

static void host_port_clear(void *data)
{
    g_free(((HostPort *)data)->host);
    g_free(((HostPort *)data)->name);
}

static int compare_host_ports(const void *first, const void *second)
{
    const HostPort *a = first;
    const HostPort *b = second;
    int order = b->has_host_name - a->has_host_name;
    order = order ? order : strverscmp(a->host, b->host);
    order = order ? order : strverscmp(a->name, b->name);
    return order ? order : a->number - b->number;
}

/* An adapter whose host never named it keeps the maker's description, and is taken for a node of its own. */
static void name_host_port(HostPort *port, bool is_unique)
{
    const char *text = port->device->description;
    size_t host_length = strcspn(text, " ");
    const char *rest = text + host_length + strspn(text + host_length, " ");
    bool is_makers =
        strstr(text, "Mellanox Technologies") || strstr(text, "ConnectX") || strstr(text, "InfiniHost");
    port->has_host_name = is_unique && host_length > 0 && !is_makers;
    port->host = port->has_host_name ? g_strndup(text, host_length) : g_strdup(port->device->id);
    port->name = g_strdup(port->has_host_name && *rest ? rest : "hca0");
}

static GArray *list_host_ports(const Survey *survey)
{
    GArray *ports = g_array_new(false, false, sizeof(HostPort));
    g_array_set_clear_func(ports, host_port_clear);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) tally = tally_new();
    for (guint i = 0; i < survey->devices->len; i++) {
        Device *device = survey->devices->pdata[i];
        for (int number = 0; is_host_adapter(device) && number < (int)device->plugs->len; number++) {
            if (!device_plug(device, number)->peer)
                continue;
            HostPort port = {device, number};
            g_array_append_val(ports, port);
            g_ptr_array_add(keys, g_strdup_printf("%d %s", number, device->description));
            tally_add(tally, keys->pdata[keys->len - 1]);
        }
    }
    for (guint i = 0; i < ports->len; i++)
        name_host_port(&g_array_index(ports, HostPort, i), tally_of(tally, keys->pdata[i]) == 1);
    g_array_sort(ports, compare_host_ports);
    return ports;
}

static void add_nodes(Topology *topology, const GArray *ports)
{
    const HostPort *before = NULL;
    for (guint i = 0; i < ports->len; i++) {
        const HostPort *port = &g_array_index(ports, HostPort, i);
        bool same_host = before && strcmp(before->host, port->host) == 0;
        if (!same_host)
            topology_add_node(topology, port->host);
        g_autofree char *name = same_host && strcmp(before->name, port->name) == 0
                                    ? g_strdup_printf("%s/%d", port->name, port->number)
                                    : g_strdup(port->name);
        Plug *plug = device_plug(port->device, port->number);
        plug->vertex = ~topology_add_hca(topology, name);
        Hca *hca = &topology->hcas[~plug->vertex];
        hca->guid = port->device->guid;
        hca->port_guid = plug->guid;
        hca->lid = plug->lid;
        before = port;
    }
}

/* "MF0;NAME:MODEL/U1" is how a managed switch describes itself. */
static char *short_switch_name(const char *description)
{
    const char *start = g_str_has_prefix(description, "MF0;") ? description + strlen("MF0;") : NULL;
    return start ? g_strndup(start, strcspn(start, ":")) : g_strdup(description);
}

static int compare_switches(const void *first, const void *second)
{
    const Device *a = *(Device *const *)first;
    const Device *b = *(Device *const *)second;
    int order = strverscmp(a->description, b->description);
    return order ? order : strcmp(a->id, b->id);
}

/* Each takes the shortest of its names that no other has. */
static void add_switches(Topology *topology, GPtrArray *switches)
{
    g_ptr_array_sort(switches, compare_switches);
    g_autoptr(GPtrArray) short_names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) shorts = tally_new();
    g_autoptr(GHashTable) longs = tally_new();
    for (guint i = 0; i < switches->len; i++) {
        const Device *device = switches->pdata[i];
        g_ptr_array_add(short_names, short_switch_name(device->description));
        tally_add(shorts, short_names->pdata[i]);
        tally_add(longs, device->description);
    }
    for (guint i = 0; i < switches->len; i++) {
        Device *device = switches->pdata[i];
        const char *name = short_names->pdata[i];
        const char *long_name = *device->description && tally_of(longs, device->description) == 1
                                    ? device->description
                                    : device->id;
        device->vertex =
            topology_add_switch(topology, *name && tally_of(shorts, name) == 1 ? name : long_name);
        topology->switches[device->vertex].guid = device->guid;
        g_autofree char *guid = g_strdup_printf("0x%016" G_GINT64_MODIFIER "x", device->guid);
        topology_alias_switch(topology, device->vertex, long_name);
        topology_alias_switch(topology, device->vertex, device->id);
        topology_alias_switch(topology, device->vertex, device->guid ? guid : device->id);
    }
}

static double stated_bytes_per_s(const Plug *plug)
{
    return plug->lanes ? plug->lanes * generation_lane_bytes_per_s(plug->generation) : G_MAXDOUBLE;
}

/* Lists a switch's cables to adapters and to later switches. `n_cables` is scratch, by switch. */
static void list_cables(Device *device, int *n_cables, GArray *cables)
{
    for (int number = 0; number < (int)device->plugs->len; number++)
        if (device_plug(device, number)->peer)
            n_cables[device_plug(device, number)->peer->vertex] = 0;
    for (int number = 0; number < (int)device->plugs->len; number++) {
        const Plug *near = device_plug(device, number);
        if (!near->peer)
            continue;
        const Plug *far = device_plug(near->peer, near->peer_number);
        LinkEnd here = {device->vertex, number};
        LinkEnd there = {near->peer->vertex, near->peer_number};
        Cable cable = {{here, there}, -1, stated_bytes_per_s(near) < stated_bytes_per_s(far) ? near : far};
        if (is_host_adapter(near->peer)) {
            cable.ends[0] = (LinkEnd){far->vertex, there.number};
            cable.ends[1] = here;
        } else if (near->peer->kind == DEVICE_SWITCH &&
                   (there.vertex > here.vertex || (there.vertex == here.vertex && there.number > number))) {
            cable.nth = n_cables[there.vertex]++;
        } else {
            continue;
        }
        g_array_append_val(cables, cable);
    }
}

/* d-mod-k needs every switch to see its neighbours in the same order, whatever ports they are on. */
static int compare_cables(const void *first, const void *second)
{
    const Cable *a = first;
    const Cable *b = second;
    if (a->nth != b->nth || a->nth < 0)
        return a->nth - b->nth;
    int order = a->ends[0].vertex - b->ends[0].vertex;
    return order ? order : a->ends[1].vertex - b->ends[1].vertex;
}

static void add_links(Topology *topology, const GPtrArray *switches, Generation usual)
{
    g_autoptr(GArray) cables = g_array_new(false, false, sizeof(Cable));
    g_autofree int *n_cables = g_new(int, switches->len);
    for (guint i = 0; i < switches->len; i++)
        list_cables(switches->pdata[i], n_cables, cables);
    g_array_sort(cables, compare_cables);
    for (guint i = 0; i < cables->len; i++) {
        const Cable *cable = &g_array_index(cables, Cable, i);
        const Plug *rated = cable->rated;
        topology_add_link(topology, cable->ends[0], cable->ends[1], rated->lanes ? rated->lanes : USUAL_LANES,
                          rated->lanes ? rated->generation : usual);
    }
}

Topology *survey_build(Survey *survey, Generation usual, GError **error)
{
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    int n_plugs = 0;
    for (guint i = 0; i < survey->devices->len; i++) {
        Device *device = survey->devices->pdata[i];
        for (int number = 0; number < (int)device->plugs->len; number++, n_plugs++)
            if (!check_plug(survey, device, number, error))
                return NULL;
        if (device->kind == DEVICE_SWITCH)
            g_ptr_array_add(switches, device);
    }
    g_autoptr(GArray) ports = list_host_ports(survey);
    if (!ports->len) {
        text_file_refuse(survey->file, (int)survey->file->lines->len - 1, error,
                         "the file ends without a node that is cabled to a switch; is it truncated?");
        return NULL;
    }
    Topology *topology = topology_new((int)ports->len, (int)ports->len, (int)switches->len, n_plugs / 2);
    add_nodes(topology, ports);
    add_switches(topology, switches);
    add_links(topology, switches, usual);
    topology_seal(topology);
    return topology;
}
