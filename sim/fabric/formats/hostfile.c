#include "sim/fabric/formats/hostfile.h"

#include "sim/base/error.h"
#include "sim/fabric/formats/text_file.h"
#include "sim/fabric/topology/names.h"

#include <string.h>

enum { MOST_SLOTS = 4096, NO_COUNT = 0 };

static bool read_line(const char *line, const Topology *topology, HostSlots *out, GError **error)
{
    g_auto(GStrv) fields = g_regex_split_simple(
        "^([^\\s:#]+)(?:(?:\\s*:|\\s+slots\\s*=)\\s*(\\d+))?(?:\\s+max[-_]slots\\s*=\\s*\\d+)?\\s*(?:#.*)?$",
        line, 0, 0);
    if (g_strv_length(fields) < 2)
        return error_bad_input(error, "expected a node's name, alone or with slots=N or :N");
    gint64 slots = NO_COUNT;
    if (fields[2] && *fields[2] && !g_ascii_string_to_signed(fields[2], 10, 1, MOST_SLOTS, &slots, NULL))
        return error_bad_input(error, "a node has from 1 to %d slots", MOST_SLOTS);
    Part node;
    bool found = topology_find(topology, PART_NODE, fields[1], &node, error);
    *out = (HostSlots){node.index, (int)slots};
    return found;
}

GArray *hostfile_read(const char *path, const Topology *topology, int usual_slots, GError **error)
{
    g_autoptr(TextFile) file = text_file_read(path, error);
    if (!file)
        return NULL;
    g_autoptr(GArray) hosts = g_array_new(false, false, sizeof(HostSlots));
    g_autofree int *mentions = g_new0(int, topology->n_nodes);
    for (int i = 0; i < (int)file->lines->len; i++) {
        const char *line = file->lines->pdata[i];
        HostSlots host;
        if (!*line || *line == '#')
            continue;
        if (!read_line(line, topology, &host, error)) {
            text_file_blame(file, i, error);
            return NULL;
        }
        mentions[host.node]++;
        g_array_append_val(hosts, host);
    }
    for (guint i = 0; i < hosts->len; i++) {
        HostSlots *host = &g_array_index(hosts, HostSlots, i);
        if (host->slots == NO_COUNT)
            host->slots = mentions[host->node] > 1 ? 1 : usual_slots;
    }
    return g_steal_pointer(&hosts);
}
