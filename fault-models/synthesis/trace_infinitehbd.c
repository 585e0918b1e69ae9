/* StepFun's InfiniteHBD trace: a JSON list of events with node_id, event_time in days, and event_type. A
 * server is down while any of its faults is open. */
#include "fault-models/synthesis/trace.h"
#include "sim/base/error.h"

#include <jansson.h>
#include <math.h>

/* The file names only the servers that failed. */
enum { N_SERVERS = 400 };
#define DAY_S 86400.0

typedef struct {
    int machine;
    int n_open;
    guint outage;
} Server;

static bool read_event(json_t *event, GHashTable *servers, GArray *outages, double *last_s, GError **error)
{
    const char *id, *type;
    double days;
    json_error_t flaw;
    if (json_unpack_ex(event, &flaw, 0, "{s:s s:F s:s}", "node_id", &id, "event_time", &days, "event_type",
                       &type))
        return error_bad_input(error, "%s", flaw.text);
    if (days * DAY_S < *last_s)
        return error_bad_input(error, "it is earlier than the one before");
    *last_s = days * DAY_S;
    Server *server = g_hash_table_lookup(servers, id);
    if (!server) {
        server = g_memdup2(&(Server){(int)g_hash_table_size(servers)}, sizeof *server);
        g_hash_table_insert(servers, (void *)id, server);
    }
    if (g_str_equal(type, "fault_start")) {
        if (server->n_open++ > 0)
            return true;
        server->outage = outages->len;
        g_array_append_vals(outages, &(Outage){server->machine, *last_s, NAN}, 1);
        return true;
    }
    if (!g_str_equal(type, "fault_end"))
        return error_unknown(error, "event_type", type,
                             (const char *const[]){"fault_start", "fault_end", NULL});
    if (server->n_open == 0)
        return error_bad_input(error, "a fault ends that has not started");
    if (--server->n_open == 0)
        g_array_index(outages, Outage, server->outage).end_s = *last_s;
    return true;
}

static int read_events(const char *path, const json_t *events, GArray *outages, GError **error)
{
    if (!json_array_size(events))
        return error_bad_input(error, "%s holds no list of events, as InfiniteHBD's fault_trace.json does",
                               path);
    g_autoptr(GHashTable) servers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    double last_s = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        if (!read_event(json_array_get(events, i), servers, outages, &last_s, error)) {
            g_prefix_error(error, "%s: event %zu: ", path, i + 1);
            return 0;
        }
    }
    return MAX((int)g_hash_table_size(servers), N_SERVERS);
}

int trace_read_infinitehbd(const char *path, GArray *outages, GError **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    g_autofree char *text = NULL;
    gsize length;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &text, &length, &failure))
        return error_bad_input(error, "%s", failure->message);
    size_t skipped = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    json_error_t flaw;
    json_t *events = json_loadb(text + skipped, length - skipped, 0, &flaw);
    if (!events)
        return error_bad_input(error, "%s:%d: this is not JSON in UTF-8: %s", path, flaw.line, flaw.text);
    int n_machines = read_events(path, events, outages, error);
    json_decref(events);
    return n_machines;
}
