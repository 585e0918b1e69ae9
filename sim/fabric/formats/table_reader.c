#include "sim/fabric/formats/table_reader.h"

#include "sim/base/error.h"
#include "sim/fabric/formats/fields.h"
#include "sim/fabric/formats/text_file.h"

#include <string.h>

enum { N_LIDS = 1 << 16, UNROUTED_PORT = 255, NONE = -1 };

typedef struct {
    Tables *tables;
    GHashTable *switches, *hcas; /* GUID to 1 + index */
    int *hcas_by_lid;            /* 1 + index */
    int *table_lines;            /* by switch: 1 + the line where its table starts */
    int index;                   /* of the switch whose table is open */
    int places[UNROUTED_PORT];   /* of its ports, by number */
    long last_lid, highest_lid;  /* in the open table; in any */
    bool in_entries;
} Reader;

static int look_up(GHashTable *table, guint64 guid)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(table, &guid)) - 1;
}

static bool open_table(Reader *reader, guint64 guid, int line, GError **error)
{
    const Topology *topology = reader->tables->topology;
    int index = reader->index = look_up(reader->switches, guid);
    if (index == NONE)
        return error_bad_input(error,
                               "the fabric has no switch with this GUID; are the tables from another one?");
    if (reader->table_lines[index])
        return error_bad_input(error, "%s already has a table, at line %d", topology->switches[index].name,
                               reader->table_lines[index]);
    reader->table_lines[index] = line + 1;
    reader->last_lid = 0;
    memset(reader->places, NONE, sizeof reader->places);
    for (int i = 0; i < topology->switches[index].n_ports; i++) {
        int number = topology_channel_source(topology, topology_ports(topology, index)[i].channel).number;
        if (number < UNROUTED_PORT)
            reader->places[number] = i;
    }
    return true;
}

/* "0x001b 020 : (Channel Adapter portguid 0x0011...: 'node122 HCA-1')", or "0x001b : 020 : ...". A large
 * fabric has millions of these, which is why no regular expression reads them. */
static bool read_entry(Reader *reader, const char *text, GError **error)
{
    char *rest;
    long lid = strtol(text, &rest, 16);
    const char *digits = rest + strspn(rest, " \t:");
    long number = strtol(digits, &rest, 10);
    if (g_str_has_prefix(digits, "UNREACHABLE"))
        return true;
    if (reader->index == NONE || lid >= N_LIDS || rest - digits != 3 || number < 0 || number > UNROUTED_PORT)
        return error_bad_input(error,
                               "expected a LID and a port, in a switch's table; is the file cut short?");
    reader->last_lid = lid;
    reader->highest_lid = MAX(reader->highest_lid, lid);
    const char *guid = strstr(rest, "portguid ");
    int hca = guid ? look_up(reader->hcas, g_ascii_strtoull(guid + strlen("portguid "), NULL, 16))
                   : reader->hcas_by_lid[lid] - 1;
    if (hca == NONE || number == UNROUTED_PORT)
        return true;
    if (reader->places[number] == NONE)
        return error_bad_input(
            error, "port %ld of %s has no cable in the fabric; were both files saved at one time?", number,
            reader->tables->topology->switches[reader->index].name);
    /* Of an adapter's several LIDs, the first counts. */
    uint16_t *entry = tables_entry(reader->tables, reader->index, hca);
    if (*entry == NO_PORT)
        *entry = (uint16_t)reader->places[number];
    return true;
}

static bool check_whole(const Reader *reader, GError **error)
{
    const Topology *topology = reader->tables->topology;
    if (reader->in_entries && reader->last_lid < reader->highest_lid)
        return error_bad_input(error, "the table of %s stops short; is the file truncated?",
                               topology->switches[reader->index].name);
    for (int i = 0; i < topology->n_switches; i++)
        if (!reader->table_lines[i] && topology->switches[i].n_ports)
            return error_bad_input(error, "the file ends without a table for %s; is it truncated?",
                                   topology->switches[i].name);
    return true;
}

static bool read_lines(Reader *reader, const TextFile *file, GError **error)
{
    g_autoptr(GRegex) header =
        fields_pattern("(?:^Unicast lids .*? guid|dump_ucast_routes: Switch)\\s+0x([0-9a-f]+)");
    g_auto(Fields) fields = {0};
    for (int line = 0; line < (int)file->lines->len; line++) {
        const char *text = file->lines->pdata[line];
        bool is_entry = g_str_has_prefix(text, "0x");
        bool read = is_entry ? read_entry(reader, text, error)
                             : !fields_match(&fields, header, text) ||
                                   open_table(reader, fields_hex(&fields, 1), line, error);
        if (!read)
            return text_file_blame(file, line, error);
        if (*text)
            reader->in_entries = reader->index != NONE && !strstr(text, "dumped") && !strstr(text, "iberror");
    }
    return check_whole(reader, error) || text_file_blame(file, MAX((int)file->lines->len - 1, 0), error);
}

bool table_reader_fill(const char *path, Tables *tables, GError **error)
{
    g_autoptr(TextFile) file = text_file_read(path, error);
    if (!file)
        return false;
    const Topology *topology = tables->topology;
    g_autoptr(GHashTable) switches = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) hcas = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree int *hcas_by_lid = g_new0(int, N_LIDS);
    g_autofree int *table_lines = g_new0(int, topology->n_switches);
    for (int i = 0; i < topology->n_switches; i++)
        g_hash_table_insert(switches, &topology->switches[i].guid, GINT_TO_POINTER(i + 1));
    for (int i = 0; i < topology->n_hcas; i++) {
        g_hash_table_insert(hcas, &topology->hcas[i].port_guid, GINT_TO_POINTER(i + 1));
        if (topology->hcas[i].lid > 0 && topology->hcas[i].lid < N_LIDS)
            hcas_by_lid[topology->hcas[i].lid] = i + 1;
    }
    Reader reader = {tables, switches, hcas, hcas_by_lid, table_lines, NONE};
    return read_lines(&reader, file, error);
}
