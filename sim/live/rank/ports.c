#include "sim/live/rank/ports.h"

#include "sim/live/live.h"
#include "sim/live/rank/session.h"

#include <glob.h>
#include <math.h>

#define INTERVAL_S 1.0
#define QUIET_AFTER_S 60.0 /* without progress, or the rows would keep the watchdog from a hung job */

/* The columns of a simulated run, each with its file in a port's folder. */
static const struct {
    const char *column, *file;
} counters[] = {
    {"PortXmitData", "counters/port_xmit_data"},
    {"PortRcvData", "counters/port_rcv_data"},
    {"PortXmitWait", "counters/port_xmit_wait"},
    {"SymbolErrorCounter", "counters/symbol_error"},
    {"LinkErrorRecoveryCounter", "counters/link_error_recovery"},
    {"LinkDownedCounter", "counters/link_downed"},
    {"PortRcvErrors", "counters/port_rcv_errors"},
    {"PortRcvRemotePhysicalErrors", "counters/port_rcv_remote_physical_errors"},
    {"PortRcvSwitchRelayErrors", "counters/port_rcv_switch_relay_errors"},
    {"PortXmitDiscards", "counters/port_xmit_discards"},
    {"packet_seq_err", "hw_counters/packet_seq_err"},
    {"local_ack_timeout_err", "hw_counters/local_ack_timeout_err"},
};
enum { N_COUNTERS = G_N_ELEMENTS(counters) };

struct Ports {
    glob_t folders; /* ADAPTER/ports/NUMBER */
    double (*first)[N_COUNTERS];
    double sampled_s;
};

/* NAN if the driver has no such file. */
static double read_number(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtod(text, NULL) : NAN;
}

static void append_count(GString *row, double count)
{
    if (isnan(count))
        g_string_append_c(row, '\t');
    else
        g_string_append_printf(row, "\t%.0f", count);
}

static void record_port(const char *folder, const double *first)
{
    g_auto(GStrv) parts = g_strsplit(folder, "/", -1);
    guint n_parts = g_strv_length(parts);
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%s/%s\t%s\t", g_get_host_name(), parts[n_parts - 3], parts[n_parts - 1]);
    append_count(row, read_number(folder, "rate") * 1e9 / 8);
    for (int i = 0; i < N_COUNTERS; i++)
        append_count(row, read_number(folder, counters[i].file) - first[i]);
    record(session.recorder,
           (Record){RECORD_ROW, .time_s = session_now_s(), .name = "ports", .text = row->str});
}

Ports *ports_new(void)
{
    g_autofree Ports *ports = g_new0(Ports, 1);
    g_autofree char *pattern = g_build_filename(g_getenv(LIVE_SYSFS_VARIABLE), "*", "ports", "*", NULL);
    if (glob(pattern, 0, NULL, &ports->folders) != 0)
        return NULL;
    ports->sampled_s = -INFINITY;
    ports->first = g_malloc_n(ports->folders.gl_pathc, sizeof *ports->first);
    g_autoptr(GString) columns = g_string_new("device\tport\tlink\trate_bytes_per_s");
    for (int i = 0; i < N_COUNTERS; i++) {
        g_string_append_printf(columns, "\t%s", counters[i].column);
        for (size_t port = 0; port < ports->folders.gl_pathc; port++)
            ports->first[port][i] = read_number(ports->folders.gl_pathv[port], counters[i].file);
    }
    record(session.recorder,
           (Record){RECORD_COLUMNS, .time_s = session.start_s, .name = "ports", .text = columns->str});
    return g_steal_pointer(&ports);
}

void ports_sample(Ports *ports, bool is_last)
{
    double now_s = session_now_s();
    if (!is_last &&
        (now_s < ports->sampled_s + INTERVAL_S || now_s > session.shared->progress_s + QUIET_AFTER_S))
        return;
    ports->sampled_s = now_s;
    for (size_t port = 0; port < ports->folders.gl_pathc; port++)
        record_port(ports->folders.gl_pathv[port], ports->first[port]);
}
