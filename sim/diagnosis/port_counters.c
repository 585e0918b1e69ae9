#include "sim/diagnosis/port_counters.h"

#include "sim/base/error.h"
#include "sim/diagnosis/named_rows.h"

#include <math.h>
#include <string.h>

#define BYTES_PER_WORD 4.0
#define WAIT_TICK_S 1e-9
enum { TIME, DEVICE, PORT, LINK, RATE, SENT, WAIT, FIRST_ERROR };

static const char *const columns[] = {"time_s",
                                      "device",
                                      "port",
                                      "link",
                                      "rate_bytes_per_s",
                                      "PortXmitData",
                                      "PortXmitWait",
                                      "LinkDownedCounter",
                                      "LinkErrorRecoveryCounter",
                                      "SymbolErrorCounter",
                                      "PortRcvErrors",
                                      "PortRcvSwitchRelayErrors",
                                      NULL};
const char *const *const error_counter_names = columns + FIRST_ERROR;

static void port_free(void *port)
{
    g_array_unref(((PortHistory *)port)->samples);
    g_free(port);
}

static PortHistory *port_for(PortCounters *counters, const char *const *texts, double bytes_per_s)
{
    g_autofree char *name = g_strconcat(texts[DEVICE], "/", texts[PORT], NULL);
    PortHistory *port = g_hash_table_lookup(counters->by_name, name);
    if (port)
        return port;
    port = g_new(PortHistory, 1);
    *port = (PortHistory){g_intern_string(texts[DEVICE]),
                          g_intern_string(*texts[LINK] ? texts[LINK] : name),
                          strchr(texts[DEVICE], '/') != NULL,
                          .samples = g_array_new(false, false, sizeof(PortSample)),
                          .highest_bytes_per_s = bytes_per_s,
                          .lowest_bytes_per_s = bytes_per_s,
                          .slowed_s = NAN};
    /* Its counters stood at zero in the sample before. */
    guint n_times = counters->sample_times_s->len;
    PortSample zero = {g_array_index(counters->sample_times_s, double, n_times < 2 ? 0 : n_times - 2)};
    g_array_append_val(port->samples, zero);
    g_ptr_array_add(counters->ports, port);
    g_hash_table_insert(counters->by_name, g_steal_pointer(&name), port);
    return port;
}

static bool take_row(const char *const *texts, const double *numbers, void *data, GError **error)
{
    PortCounters *counters = data;
    GArray *times_s = counters->sample_times_s;
    double time_s = numbers[TIME],
           last_s = times_s->len ? g_array_index(times_s, double, times_s->len - 1) : -1;
    if (time_s < last_s)
        return error_bad_input(error, "time_s goes back; the rows must be in the order of time");
    if (time_s > last_s)
        g_array_append_val(times_s, time_s);
    PortHistory *port = port_for(counters, texts, numbers[RATE]);
    if (isnan(port->slowed_s) && numbers[RATE] < port->highest_bytes_per_s)
        port->slowed_s = time_s;
    port->highest_bytes_per_s = fmax(port->highest_bytes_per_s, numbers[RATE]);
    port->lowest_bytes_per_s = fmin(port->lowest_bytes_per_s, numbers[RATE]);
    for (int i = 0; i < N_ERROR_COUNTERS; i++) {
        if (port->errors[i] == 0)
            port->first_error_s[i] = time_s;
        port->errors[i] = fmax(port->errors[i], numbers[FIRST_ERROR + i]);
    }
    PortSample sample = g_array_index(port->samples, PortSample, port->samples->len - 1);
    sample.time_s = time_s;
    if (numbers[RATE] > 0)
        sample.busy_s += fmax(0, (numbers[SENT] - port->sent_words) * BYTES_PER_WORD / numbers[RATE]);
    sample.waiting_s = fmax(sample.waiting_s, numbers[WAIT] * WAIT_TICK_S);
    port->sent_words = numbers[SENT];
    g_array_append_val(port->samples, sample);
    return true;
}

static void find_nodes(const GPtrArray *ports)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ports->len; i++) {
        const PortHistory *port = ports->pdata[i];
        g_autofree char *node = g_strndup(port->device, strcspn(port->device, "/"));
        if (port->is_adapter)
            g_hash_table_insert(nodes, (void *)port->link, (void *)g_intern_string(node));
    }
    for (guint i = 0; i < ports->len; i++) {
        PortHistory *port = ports->pdata[i];
        port->node = g_hash_table_lookup(nodes, port->link);
    }
}

PortCounters *port_counters_read(const char *folder, GError **error)
{
    g_autoptr(PortCounters) counters = g_new(PortCounters, 1);
    *counters =
        (PortCounters){g_ptr_array_new_with_free_func(port_free), g_array_new(false, false, sizeof(double)),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!named_rows_read(folder, "ports.csv", columns, 1, take_row, counters, error))
        return NULL;
    find_nodes(counters->ports);
    return g_steal_pointer(&counters);
}

void port_counters_free(PortCounters *counters)
{
    g_ptr_array_unref(counters->ports);
    g_array_unref(counters->sample_times_s);
    g_hash_table_unref(counters->by_name);
    g_free(counters);
}

double port_counters_onset_s(const PortCounters *counters, double sample_s)
{
    const double *times_s = (const double *)(void *)counters->sample_times_s->data;
    guint i = 0;
    while (i + 1 < counters->sample_times_s->len && times_s[i + 1] < sample_s)
        i++;
    return (times_s[i] + sample_s) / 2;
}

PortSample port_at(const PortHistory *port, double time_s)
{
    const PortSample *early = (const PortSample *)(void *)port->samples->data;
    const PortSample *late = early + port->samples->len - 1;
    if (time_s <= early->time_s || time_s >= late->time_s)
        return time_s <= early->time_s ? *early : *late;
    while (late - early > 1) {
        const PortSample *middle = early + (late - early) / 2;
        *(middle->time_s <= time_s ? &early : &late) = middle;
    }
    double share = (time_s - early->time_s) / (late->time_s - early->time_s);
    return (PortSample){time_s, early->busy_s + share * (late->busy_s - early->busy_s),
                        early->waiting_s + share * (late->waiting_s - early->waiting_s)};
}
