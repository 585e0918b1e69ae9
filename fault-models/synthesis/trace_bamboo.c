/* Bamboo's traces of spot instances: rows of milliseconds, "add" or "remove", and a name. An instance never
 * comes back, so a machine here is a place in the job: it is down from a removal until an added instance
 * takes it, longest empty first. Places that are first filled later count as up from the start. */
#include "fault-models/synthesis/trace.h"
#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>

typedef struct {
    GArray *outages;
    guint first_open;
    GHashTable *machine_of; /* running instances */
    int n_machines;
    double last_s;
} Fleet;

static int take_place(Fleet *fleet)
{
    if (fleet->first_open == fleet->outages->len)
        return fleet->n_machines++;
    Outage *oldest = &g_array_index(fleet->outages, Outage, fleet->first_open++);
    oldest->end_s = fleet->last_s;
    return oldest->machine;
}

static bool read_row(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data, GError **error)
{
    Fleet *fleet = data;
    double milliseconds;
    if (n_fields != 3 || !number_parse(fields[0], &milliseconds) || !isfinite(milliseconds))
        return error_bad_input(error, "expected a row in UTF-8 such as 60000,add,node19");
    if (milliseconds / 1000 < fleet->last_s)
        return error_bad_input(error, "the row is earlier than the one before");
    fleet->last_s = milliseconds / 1000;
    void *machine;
    bool is_running = g_hash_table_lookup_extended(fleet->machine_of, fields[2], NULL, &machine);
    bool adds = g_str_equal(fields[1], "add");
    if (!adds && !g_str_equal(fields[1], "remove"))
        return error_unknown(error, "event", fields[1], (const char *const[]){"add", "remove", NULL});
    if (adds == is_running)
        return error_bad_input(error, "%s is %s", fields[2], adds ? "running already" : "not running");
    if (adds)
        return g_hash_table_insert(fleet->machine_of, g_strdup(fields[2]),
                                   GINT_TO_POINTER(take_place(fleet)));
    g_array_append_vals(fleet->outages, &(Outage){GPOINTER_TO_INT(machine), fleet->last_s, NAN}, 1);
    return g_hash_table_remove(fleet->machine_of, fields[2]);
}

int trace_read_bamboo(const char *path, GArray *outages, GError **error)
{
    g_autoptr(GHashTable) machine_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Fleet fleet = {outages, outages->len, machine_of};
    if (!csv_read_rows(path, read_row, &fleet, error))
        return 0;
    return fleet.n_machines ? fleet.n_machines : error_bad_input(error, "%s is empty", path);
}
