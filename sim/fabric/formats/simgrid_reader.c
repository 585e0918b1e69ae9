#include "sim/fabric/formats/simgrid_reader.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/fabric/topology/hostlist.h"

#include <string.h>

typedef struct {
    Generation generation;
    TreeShape *shape;
    double *link_latency_s;
    Topology **topology;
    const char **names, **values; /* of the open element's attributes */
} Reader;

static const char *attribute(const Reader *reader, const char *name, const char *otherwise)
{
    for (int i = 0; reader->names[i]; i++)
        if (strcmp(reader->names[i], name) == 0)
            return reader->values[i];
    return otherwise;
}

/* SimGrid writes "Bps" for "B/s", and takes a bare number in seconds or bytes a second. */
static bool read_quantity(const Reader *reader, const char *name, Quantity quantity, double *out,
                          GError **error)
{
    g_autoptr(GString) text = g_string_new(attribute(reader, name, ""));
    if (number_parse(text->str, out))
        g_string_append(text, quantity == QUANTITY_RATE ? "B/s" : "s");
    else if (quantity == QUANTITY_RATE)
        g_string_replace(text, "ps", "/s", 1);
    if (quantity_parse(quantity, text->str, out, NULL) && *out >= (quantity == QUANTITY_RATE ? 1 : 0))
        return true;
    return error_bad_input(error, "%s=\"%s\" is not a %s", name, attribute(reader, name, ""),
                           quantity == QUANTITY_RATE ? "bandwidth such as 25GBps" : "latency such as 130ns");
}

static bool name_nodes(const Reader *reader, Topology *topology, GError **error)
{
    g_autofree char *hostlist = g_strdup_printf("[%s]", attribute(reader, "radical", ""));
    g_autoptr(GPtrArray) numbers = hostlist_expand(hostlist, error);
    if (!numbers)
        return false;
    g_hash_table_remove_all(topology->node_names);
    for (int i = 0; i < MIN(topology->n_nodes, (int)numbers->len); i++) {
        g_autofree char *name =
            g_strdup_printf("%s%ld%s", attribute(reader, "prefix", ""), strtol(numbers->pdata[i], NULL, 10),
                            attribute(reader, "suffix", ""));
        topology_name_node(topology, i, name);
    }
    if ((int)numbers->len != topology->n_nodes || g_hash_table_size(topology->node_names) != numbers->len)
        return error_bad_input(error,
                               "radical must give %d different numbers, one for each node of topo_parameters",
                               topology->n_nodes);
    return true;
}

static bool read_cluster(Reader *reader, GError **error)
{
    if (*reader->topology || strcmp(attribute(reader, "topology", ""), "FAT_TREE") != 0)
        return error_bad_input(error,
                               "only a platform of one cluster with topology=\"FAT_TREE\" can be read");
    const char *sharing = attribute(reader, "sharing_policy", "SPLITDUPLEX");
    if (!g_str_has_suffix(sharing, "DUPLEX") || *attribute(reader, "limiter_link", ""))
        return error_bad_input(error,
                               "InfiniBand links are full duplex and have no limiter; remove sharing_policy "
                               "and limiter_link");
    double bytes_per_s;
    if (!read_quantity(reader, "bw", QUANTITY_RATE, &bytes_per_s, error) ||
        !read_quantity(reader, "lat", QUANTITY_TIME, reader->link_latency_s, error) ||
        !tree_parse(attribute(reader, "topo_parameters", ""), reader->shape, error))
        return false;
    Topology *topology = *reader->topology = tree_build(reader->shape, reader->generation);
    for (int i = 0; i < topology->n_links; i++)
        topology->links[i].bytes_per_s = bytes_per_s;
    return name_nodes(reader, topology, error);
}

static void open_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element, const char **names,
                         const char **values, void *data, GError **error)
{
    Reader *reader = data;
    reader->names = names;
    reader->values = values;
    if (strcmp(element, "cluster") == 0)
        read_cluster(reader, error);
    else if (strcmp(element, "host") == 0)
        error_bad_input(error, "single hosts cannot be read; only a cluster with topology=\"FAT_TREE\" can");
}

bool simgrid_read(const TextFile *file, Generation generation, TreeShape *shape, double *link_latency_s,
                  Topology **topology, GError **error)
{
    static const GMarkupParser parser = {.start_element = open_element};
    Reader reader = {generation, shape, link_latency_s, topology};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    g_autoptr(GError) cause = NULL;
    int line = -1;
    while (!cause && ++line < (int)file->lines->len) {
        g_autofree char *text = g_strconcat(file->lines->pdata[line], "\n", NULL);
        g_markup_parse_context_parse(context, text, -1, &cause);
    }
    if (!cause && g_markup_parse_context_end_parse(context, &cause) && !*topology)
        error_bad_input(&cause, "the platform has no cluster with topology=\"FAT_TREE\"");
    return !cause ||
           text_file_refuse(file, MIN(line, (int)file->lines->len - 1), error, "%s", cause->message);
}
