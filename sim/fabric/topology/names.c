#include "sim/fabric/topology/names.h"

#include "sim/base/error.h"
#include "sim/fabric/topology/hostlist.h"

#include <string.h>

enum { NOT_FOUND = -1 };

static const char *const kind_names[PART_KIND_COUNT] = {"fabric", "link",    "switch",
                                                        "node",   "adapter", "rank"};

int topology_count(const Topology *topology, PartKind kind)
{
    const int counts[PART_KIND_COUNT] = {[PART_FABRIC] = 1,
                                         [PART_LINK] = topology->n_links,
                                         [PART_SWITCH] = topology->n_switches,
                                         [PART_NODE] = topology->n_nodes,
                                         [PART_HCA] = topology->n_hcas};
    return counts[kind];
}

GArray *topology_links_of(const Topology *topology, Part part)
{
    GArray *links = g_array_new(false, false, sizeof(int));
    if (part.kind == PART_LINK) {
        g_array_append_val(links, part.index);
    } else if (part.kind == PART_HCA) {
        g_array_append_val(links, topology->hcas[part.index].link);
    } else if (part.kind == PART_NODE) {
        const Node *node = &topology->nodes[part.index];
        for (int i = 0; i < node->n_hcas; i++)
            g_array_append_val(links, topology->hcas[node->first_hca + i].link);
    } else if (part.kind == PART_SWITCH) {
        const Port *ports = topology_ports(topology, part.index);
        for (int i = 0; i < topology->switches[part.index].n_ports; i++) {
            int link = ports[i].channel / 2;
            if (ports[i].peer != part.index || ports[i].channel % 2 == 0) /* a loop has two ports here */
                g_array_append_val(links, link);
        }
    } else {
        for (int link = 0; link < topology->n_links; link++)
            g_array_append_val(links, link);
    }
    return links;
}

/* The node or switch at one end of a link. */
static Part end_part(const Topology *topology, int link, int end)
{
    int vertex = topology->links[link].ends[end].vertex;
    return vertex >= 0 ? (Part){PART_SWITCH, vertex} : (Part){PART_NODE, topology->hcas[~vertex].node};
}

static bool same_part(Part a, Part b)
{
    return a.kind == b.kind && a.index == b.index;
}

static GArray *links_between(const Topology *topology, Part a, Part b)
{
    GArray *links = topology_links_of(topology, b.kind == PART_NODE ? b : a);
    guint kept = 0;
    for (guint i = 0; i < links->len; i++) {
        int link = g_array_index(links, int, i);
        Part first = end_part(topology, link, 0);
        Part second = end_part(topology, link, 1);
        if ((same_part(first, a) && same_part(second, b)) || (same_part(first, b) && same_part(second, a)))
            g_array_index(links, int, kept++) = link;
    }
    return g_array_set_size(links, kept);
}

static char *link_name(const Topology *topology, int link)
{
    Part lower = end_part(topology, link, 0);
    Part upper = end_part(topology, link, 1);
    if (lower.kind == PART_SWITCH &&
        topology->switches[lower.index].level > topology->switches[upper.index].level) {
        lower = upper;
        upper = end_part(topology, link, 0);
    }
    g_autoptr(GArray) cables = links_between(topology, lower, upper);
    int cable = 0;
    while (g_array_index(cables, int, cable) != link)
        cable++;
    g_autofree char *first = topology_name(topology, lower);
    const char *second = topology->switches[upper.index].name;
    return cable ? g_strdup_printf("%s:%s#%d", first, second, cable + 1)
                 : g_strconcat(first, ":", second, NULL);
}

char *topology_name(const Topology *topology, Part part)
{
    switch (part.kind) {
    case PART_LINK:
        return link_name(topology, part.index);
    case PART_SWITCH:
        return g_strdup(topology->switches[part.index].name);
    case PART_NODE:
        return g_strdup(topology->nodes[part.index].name);
    case PART_HCA:
        return g_strconcat(topology->nodes[topology->hcas[part.index].node].name, "/",
                           topology->hcas[part.index].device, NULL);
    default:
        return g_strdup("fabric");
    }
}

char *topology_vertex_name(const Topology *topology, int vertex)
{
    return topology_name(topology, vertex >= 0 ? (Part){PART_SWITCH, vertex} : (Part){PART_HCA, ~vertex});
}

static int look_up(GHashTable *names, const char *name, size_t length)
{
    g_autofree char *key = g_strndup(name, length);
    return GPOINTER_TO_INT(g_hash_table_lookup(names, g_strstrip(key))) - 1;
}

/* A node's name alone means its first adapter. */
static int find_hca(const Topology *topology, const char *name)
{
    int node = look_up(topology->node_names, name, strlen(name));
    if (node != NOT_FOUND)
        return topology->nodes[node].first_hca;
    for (const char *cut = name; (cut = strpbrk(cut, "/: ")); cut++) {
        node = look_up(topology->node_names, name, cut - name);
        for (int i = 0; node != NOT_FOUND && i < topology->nodes[node].n_hcas; i++)
            if (strcmp(topology->hcas[topology->nodes[node].first_hca + i].device, cut + 1) == 0)
                return topology->nodes[node].first_hca + i;
    }
    return NOT_FOUND;
}

static Part find_end(const Topology *topology, const char *name, size_t length)
{
    int node = look_up(topology->node_names, name, length);
    return node != NOT_FOUND ? (Part){PART_NODE, node}
                             : (Part){PART_SWITCH, look_up(topology->switch_names, name, length)};
}

/* The number that stands between the last `opening` and `closing` at the end of `name`, or 0. */
static int trailing_number(const char *name, char opening, const char *closing, size_t *length)
{
    const char *mark = strrchr(name, opening);
    char *end = NULL;
    long number = mark ? strtol(mark + 1, &end, 10) : 0;
    bool found = number > 0 && number <= G_MAXINT && strcmp(end, closing) == 0;
    *length = found ? (size_t)(mark - name) : strlen(name);
    return found ? (int)number : 0;
}

static int find_link_by_ends(const Topology *topology, const char *name)
{
    size_t length;
    int cable = trailing_number(name, '#', "", &length);
    cable = MAX(cable, 1);
    /* Imported names may hold colons themselves. */
    for (size_t cut = 0; cut < length; cut++) {
        if (name[cut] != ':')
            continue;
        Part a = find_end(topology, name, cut);
        Part b = find_end(topology, name + cut + 1, length - cut - 1);
        if (a.index == NOT_FOUND || b.index == NOT_FOUND)
            continue;
        g_autoptr(GArray) cables = links_between(topology, a, b);
        if (cable <= (int)cables->len)
            return g_array_index(cables, int, cable - 1);
    }
    return NOT_FOUND;
}

static int find_link_by_port(const Topology *topology, const char *name)
{
    size_t length;
    int number = trailing_number(name, '[', "]", &length);
    int index = number ? look_up(topology->switch_names, name, length) : NOT_FOUND;
    for (int i = 0; index != NOT_FOUND && i < topology->switches[index].n_ports; i++) {
        int channel = topology_ports(topology, index)[i].channel;
        if (topology_channel_source(topology, channel).number == number)
            return channel / 2;
    }
    return NOT_FOUND;
}

static int find_link(const Topology *topology, const char *name)
{
    int link = find_link_by_ends(topology, name);
    if (link == NOT_FOUND)
        link = find_link_by_port(topology, name);
    int hca = link == NOT_FOUND ? find_hca(topology, name) : NOT_FOUND;
    return hca == NOT_FOUND ? link : topology->hcas[hca].link;
}

static bool suggest(const Topology *topology, PartKind kind, const char *name, GError **error)
{
    /* If a link's first end exists, its own links are the likely ones. */
    Part end = find_end(topology, name, strcspn(name, ":["));
    g_autoptr(GArray) near =
        kind == PART_LINK && end.index != NOT_FOUND ? topology_links_of(topology, end) : NULL;
    int count = near ? (int)near->len : topology_count(topology, kind);
    g_auto(GStrv) known = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        known[i] = topology_name(topology, (Part){kind, near ? g_array_index(near, int, i) : i});
    return error_unknown(error, kind_names[kind], name, (const char *const *)known);
}

bool topology_find(const Topology *topology, PartKind kind, const char *name, Part *out, GError **error)
{
    int index = 0;
    if (kind == PART_LINK)
        index = find_link(topology, name);
    else if (kind == PART_HCA)
        index = find_hca(topology, name);
    else if (kind != PART_FABRIC)
        index =
            look_up(kind == PART_NODE ? topology->node_names : topology->switch_names, name, strlen(name));
    *out = (Part){kind, index};
    return index != NOT_FOUND || (error && suggest(topology, kind, name, error));
}

GArray *topology_find_nodes(const Topology *topology, const char *hostlist, GError **error)
{
    g_autoptr(GPtrArray) names = hostlist_expand(hostlist, error);
    if (!names)
        return NULL;
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(int));
    for (guint i = 0; i < names->len; i++) {
        Part node;
        if (!topology_find(topology, PART_NODE, names->pdata[i], &node, error))
            return NULL;
        g_array_append_val(nodes, node.index);
    }
    return g_steal_pointer(&nodes);
}
