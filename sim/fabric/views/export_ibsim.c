#include "sim/base/error.h"
#include "sim/fabric/topology/topology.h"
#include "sim/fabric/views/export.h"

#define HEX "%016" G_GINT64_MODIFIER "x"

enum { MOST_PORTS = 254, FIRST_SWITCH_GUID = 0x2000000, FIRST_ADAPTER_GUID = 0x10000000 };

/* Every adapter port becomes an adapter of its own, and ibsim gives its port the next GUID. */
static guint64 guid_of(int vertex)
{
    return vertex >= 0 ? FIRST_SWITCH_GUID + (guint64)vertex : FIRST_ADAPTER_GUID + 2 * (guint64)~vertex;
}

static void append_description(const Topology *topology, int vertex, GString *out)
{
    if (vertex >= 0)
        g_string_append_printf(out, "\"%s\"", topology->switches[vertex].name);
    else
        g_string_append_printf(out, "\"%s %s\"", topology->nodes[topology->hcas[~vertex].node].name,
                               topology->hcas[~vertex].device);
}

static void append_port(LinkEnd end, GString *out)
{
    if (end.vertex >= 0)
        g_string_append_printf(out, "[%d]", end.number);
    else
        g_string_append_printf(out, "[1](%" G_GINT64_MODIFIER "x)", guid_of(end.vertex) + 1);
}

static void append_cable(const Topology *topology, int channel, GString *out)
{
    const Link *link = &topology->links[channel / 2];
    LinkEnd near = topology_channel_source(topology, channel);
    LinkEnd far = topology_channel_source(topology, channel ^ 1);
    append_port(near, out);
    g_string_append_printf(out, "\t\"%c-" HEX "\"", far.vertex >= 0 ? 'S' : 'H', guid_of(far.vertex));
    append_port(far, out);
    g_string_append(out, near.vertex >= 0 ? "\t\t# " : "\t\t# lid 0 lmc 0 ");
    append_description(topology, far.vertex, out);
    g_string_append_printf(out, " lid 0 %dx%s\n", link->lanes, generation_names[link->generation]);
}

static int highest_port(const Topology *topology, int index)
{
    int highest = 1;
    for (int i = 0; i < topology->switches[index].n_ports; i++)
        highest = MAX(highest,
                      topology_channel_source(topology, topology_ports(topology, index)[i].channel).number);
    return highest;
}

bool export_ibsim(const Platform *platform, GString *out, GError **error)
{
    const Topology *topology = platform_topology(platform);
    g_string_append(out, "# Topology file: written by Faultline\n");
    for (int index = 0; index < topology->n_switches; index++) {
        if (highest_port(topology, index) > MOST_PORTS)
            return error_bad_input(error, "%s has %d ports, and an InfiniBand switch has at most %d",
                                   topology->switches[index].name, highest_port(topology, index), MOST_PORTS);
        g_string_append_printf(out, "\nswitchguid=0x" HEX "\nSwitch\t%d \"S-" HEX "\"\t\t# ", guid_of(index),
                               highest_port(topology, index), guid_of(index));
        append_description(topology, index, out);
        g_string_append(out, " base port 0 lid 0 lmc 0\n");
        for (int i = 0; i < topology->switches[index].n_ports; i++)
            append_cable(topology, topology_ports(topology, index)[i].channel, out);
    }
    for (int hca = 0; hca < topology->n_hcas; hca++) {
        g_string_append_printf(out, "\ncaguid=0x" HEX "\nCa\t1 \"H-" HEX "\"\t\t# ", guid_of(~hca),
                               guid_of(~hca));
        append_description(topology, ~hca, out);
        g_string_append_c(out, '\n');
        append_cable(topology, 2 * topology->hcas[hca].link, out);
    }
    return true;
}
