#include "sim/fabric/formats/slurm_topology.h"

#include "sim/base/error.h"
#include "sim/fabric/topology/hostlist.h"

#include <math.h>
#include <string.h>

enum { MOST_LEVELS = 6, MOST_PORTS = 60000, MOST_CABLES = 1 << 21 };

typedef struct {
    Device *device;
    GPtrArray *children; /* names */
    bool has_switches;
    int n_parents;
    int n_links_down;
    bool is_wired;
} Entry;

typedef struct {
    Survey *survey;
    int hcas_per_node;
    double oversubscription;
    GPtrArray *entries;
    GHashTable *by_name;
    GHashTable *adapter_counts; /* by node */
    int n_cables;
} Reader;

static void entry_free(void *entry)
{
    g_ptr_array_unref(((Entry *)entry)->children);
    g_free(entry);
}

/* The value of KEY=value, or NULL. */
static char *value_of(const char *text, const char *key)
{
    g_autofree char *pattern = g_strdup_printf("(?:^|\\s)%s\\s*=\\s*\"?([^\\s\"=]*)\"?(?=\\s|$)", key);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_CASELESS, 0);
    return parts[0] && parts[1] && *parts[1] && !g_str_equal(parts[1], "(null)") ? g_strdup(parts[1]) : NULL;
}

static bool read_entry(Reader *reader, int line, const char *text, GError **error)
{
    g_autofree char *name = value_of(text, "SwitchName");
    if (!name)
        return true;
    g_autofree char *switches = value_of(text, "Switches");
    g_autofree char *nodes = switches ? NULL : value_of(text, "Nodes");
    if (!switches && !nodes)
        return error_bad_input(error, "switch %s has neither Nodes= nor Switches=; is the line cut short?",
                               name);
    const Entry *earlier = g_hash_table_lookup(reader->by_name, name);
    if (earlier)
        return error_bad_input(error, "switch %s is already defined, at line %d", name,
                               earlier->device->line + 1);
    GPtrArray *children = hostlist_expand(switches ? switches : nodes, error);
    if (!children)
        return false;
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){survey_device(reader->survey, name), children, switches != NULL};
    entry->device->description = g_strdup(name);
    entry->device->line = line;
    g_ptr_array_add(reader->entries, entry);
    g_hash_table_insert(reader->by_name, entry->device->id, entry);
    reader->n_cables += (int)children->len;
    return reader->n_cables <= MOST_CABLES || error_bad_input(error, "the limit is %d links", MOST_CABLES);
}

static bool read_entries(Reader *reader, GError **error)
{
    const GPtrArray *lines = reader->survey->file->lines;
    for (int line = 0; line < (int)lines->len; line++) {
        int first = line;
        g_autoptr(GString) text = g_string_new(lines->pdata[line]);
        while (g_str_has_suffix(text->str, "\\") && line + 1 < (int)lines->len) {
            g_string_truncate(text, text->len - 1);
            g_string_append(text, lines->pdata[++line]);
        }
        g_string_truncate(text, strcspn(text->str, "#"));
        if (!read_entry(reader, first, text->str, error))
            return text_file_blame(reader->survey->file, first, error);
    }
    reader->n_cables = 0;
    return true;
}

static bool count_parents(Reader *reader, GError **error)
{
    for (guint i = 0; i < reader->entries->len; i++) {
        const Entry *entry = reader->entries->pdata[i];
        for (guint j = 0; entry->has_switches && j < entry->children->len; j++) {
            Entry *child = g_hash_table_lookup(reader->by_name, entry->children->pdata[j]);
            if (!child)
                return text_file_refuse(reader->survey->file, entry->device->line, error,
                                        "no line defines switch %s; is the file truncated?",
                                        (const char *)entry->children->pdata[j]);
            child->n_parents++;
        }
    }
    return true;
}

static bool join(Reader *reader, Device *lower, Device *upper, GError **error)
{
    int lower_number = MAX((int)lower->plugs->len, 1);
    int upper_number = MAX((int)upper->plugs->len, 1);
    if (MAX(lower_number, upper_number) > MOST_PORTS || ++reader->n_cables > MOST_CABLES)
        return text_file_refuse(reader->survey->file, upper->line, error,
                                "the limits are %d links at a switch and %d in all; use a generated tree",
                                MOST_PORTS, MOST_CABLES);
    *device_plug(lower, lower_number) = (Plug){upper, upper_number, .line = upper->line};
    *device_plug(upper, upper_number) = (Plug){lower, lower_number, .line = upper->line};
    return true;
}

static bool wire_node(Reader *reader, Entry *leaf, char *node, GError **error)
{
    for (int i = 0; i < reader->hcas_per_node; i++, leaf->n_links_down++) {
        int rail = GPOINTER_TO_INT(g_hash_table_lookup(reader->adapter_counts, node));
        g_hash_table_insert(reader->adapter_counts, node, GINT_TO_POINTER(rail + 1));
        g_autofree char *id = g_strdup_printf("%s hca%d", node, rail);
        Device *adapter = survey_device(reader->survey, id);
        adapter->kind = DEVICE_ADAPTER;
        adapter->description = g_strdup(id);
        if (!join(reader, adapter, leaf->device, error))
            return false;
    }
    return true;
}

static bool wire(Reader *reader, Entry *entry, int depth, GError **error);

static bool wire_switch(Reader *reader, Entry *parent, Entry *child, int depth, GError **error)
{
    if (!wire(reader, child, depth + 1, error))
        return false;
    double share = (double)child->n_links_down / child->n_parents;
    int n_cables = (int)ceil(child->has_switches ? share : share / reader->oversubscription);
    parent->n_links_down += n_cables;
    for (int i = 0; i < n_cables; i++)
        if (!join(reader, child->device, parent->device, error))
            return false;
    return true;
}

static bool wire(Reader *reader, Entry *entry, int depth, GError **error)
{
    if (depth >= MOST_LEVELS)
        return text_file_refuse(reader->survey->file, entry->device->line, error,
                                "switch %s is below itself, or over %d levels deep", entry->device->id,
                                MOST_LEVELS);
    for (guint i = 0; !entry->is_wired && i < entry->children->len; i++) {
        char *name = entry->children->pdata[i];
        if (!(entry->has_switches
                  ? wire_switch(reader, entry, g_hash_table_lookup(reader->by_name, name), depth, error)
                  : wire_node(reader, entry, name, error)))
            return false;
    }
    entry->is_wired = true;
    return true;
}

bool slurm_topology_read(Survey *survey, int hcas_per_node, double oversubscription, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) adapter_counts = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {survey, hcas_per_node, oversubscription, entries, by_name, adapter_counts};
    bool read = read_entries(&reader, error) && count_parents(&reader, error);
    for (guint i = 0; read && i < entries->len; i++)
        read = wire(&reader, entries->pdata[i], 0, error);
    return read;
}
