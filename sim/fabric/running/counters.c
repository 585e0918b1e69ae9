#include "sim/fabric/running/counters.h"

#include "sim/fabric/topology/names.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* By default the interval grows with the time so far and with the number of rows, so that the size of the
 * file grows with the logarithm of the run's length. */
#define SHORTEST_INTERVAL_S 0.01
enum { SAMPLES_PER_AGE = 20, PORTS_READ_PER_ROW = 32 };

static const char *const counter_names[COUNTER_COUNT] = {"PortXmitData",
                                                         "PortRcvData",
                                                         "PortXmitWait",
                                                         "SymbolErrorCounter",
                                                         "LinkErrorRecoveryCounter",
                                                         "LinkDownedCounter",
                                                         "PortRcvErrors",
                                                         "PortRcvRemotePhysicalErrors",
                                                         "PortRcvSwitchRelayErrors",
                                                         "PortXmitDiscards",
                                                         "packet_seq_err",
                                                         "local_ack_timeout_err"};

typedef struct {
    double counts[COUNTER_COUNT]; /* of data, only what earlier attempts carried */
    double bytes_per_s;           /* 0 for the healthy rate */
} PortCounts;

/* What has happened at a port since its last row. */
typedef struct {
    double traffic_written; /* the sum of the data and wait counters */
    bool urgent;            /* an error or a new rate */
} PortNews;

struct Counters {
    const Topology *topology;
    const Flows *flows;
    Events *events;
    Recorder *recorder;
    double interval_s;
    int n_ports;
    PortCounts *ports;
    PortNews *news;
    Timer sample;
    double first_sample_s; /* NAN before it */
};

static void sample(Timer *timer)
{
    counters_record(OWNER_OF(timer, Counters, sample));
}

Counters *counters_new(const Topology *topology, const Flows *flows, Events *events, Recorder *recorder,
                       double interval_s)
{
    int n_ports = 2 * topology->n_links;
    Counters *counters = g_new(Counters, 1);
    *counters = (Counters){topology,
                           flows,
                           events,
                           recorder,
                           interval_s,
                           n_ports,
                           g_new0(PortCounts, n_ports),
                           g_new0(PortNews, n_ports),
                           {sample, .background = true},
                           NAN};
    return counters;
}

void counters_free(Counters *counters)
{
    events_cancel(counters->events, &counters->sample);
    g_free(counters->ports);
    g_free(counters->news);
    g_free(counters);
}

void counters_add(Counters *counters, int port, Counter counter, double amount)
{
    double *count = &counters->ports[port].counts[counter];
    if (counter >= SYMBOL_ERROR_COUNTER && floor(*count + amount) > *count)
        counters->news[port].urgent = true;
    *count += amount;
}

double counters_read(const Counters *counters, int port, Counter counter)
{
    double count = counters->ports[port].counts[counter];
    if (counter == PORT_XMIT_DATA || counter == PORT_RCV_DATA)
        count += flows_carried_bytes(counters->flows, port ^ (counter == PORT_RCV_DATA)) / BYTES_PER_WORD;
    else if (counter == PORT_XMIT_WAIT)
        count += tenants_repeated_wait_s(counters->flows, port) * WAIT_TICKS_PER_S;
    return floor(count + 1e-3);
}

static double rate_of(const Counters *counters, int port)
{
    double bytes_per_s = counters->ports[port].bytes_per_s;
    return bytes_per_s > 0 ? bytes_per_s : counters->topology->links[port / 2].bytes_per_s;
}

void counters_set_rate(Counters *counters, int link, double bytes_per_s)
{
    for (int port = 2 * link; port < 2 * link + 2 && bytes_per_s != rate_of(counters, port); port++) {
        counters->ports[port].bytes_per_s = bytes_per_s;
        counters->news[port].urgent = true;
    }
}

static double traffic_of(const Counters *counters, int port)
{
    return counters_read(counters, port, PORT_XMIT_DATA) + counters_read(counters, port, PORT_RCV_DATA) +
           counters_read(counters, port, PORT_XMIT_WAIT);
}

static void write_columns(Counters *counters)
{
    g_autoptr(GString) columns = g_string_new("device\tport\tlink\trate_bytes_per_s");
    for (int i = 0; i < COUNTER_COUNT; i++)
        g_string_append_printf(columns, "\t%s", counter_names[i]);
    record(counters->recorder, (Record){RECORD_COLUMNS, .time_s = counters->events->now_s, .name = "ports",
                                        .text = columns->str});
}

static void write_row(Counters *counters, int port)
{
    LinkEnd end = topology_channel_source(counters->topology, port);
    g_autofree char *device = topology_vertex_name(counters->topology, end.vertex);
    g_autofree char *link = topology_name(counters->topology, (Part){PART_LINK, port / 2});
    g_autoptr(GString) row = g_string_new("");
    g_string_printf(row, "%s\t%d\t%s\t%" G_GINT64_FORMAT, device, end.number, link,
                    (gint64)rate_of(counters, port));
    for (int i = 0; i < COUNTER_COUNT; i++)
        g_string_append_printf(row, "\t%" G_GINT64_FORMAT, (gint64)counters_read(counters, port, (Counter)i));
    record(counters->recorder,
           (Record){RECORD_ROW, .time_s = counters->events->now_s, .name = "ports", .text = row->str});
    counters->news[port] = (PortNews){traffic_of(counters, port), false};
}

/* The least news that gets a port without errors a row. Those left out gather news until it is their turn. */
static double least_news(const Counters *counters, const double *news)
{
    if (!isnan(counters->interval_s) || counters->n_ports <= MOST_QUIET_ROWS)
        return 1;
    g_autofree double *sorted = g_memdup2(news, counters->n_ports * sizeof *news);
    return MAX(1, gsl_stats_select(sorted, 1, counters->n_ports, counters->n_ports - MOST_QUIET_ROWS));
}

void counters_record(Counters *counters)
{
    double now_s = counters->events->now_s;
    if (isnan(counters->first_sample_s)) {
        counters->first_sample_s = now_s;
        write_columns(counters);
    }
    g_autofree double *news = g_new(double, counters->n_ports);
    for (int port = 0; port < counters->n_ports; port++)
        news[port] = traffic_of(counters, port) - counters->news[port].traffic_written;
    double least = least_news(counters, news);
    int n_ties = isnan(counters->interval_s) ? MOST_QUIET_ROWS : counters->n_ports;
    for (int port = 0; port < counters->n_ports; port++)
        n_ties -= isnan(counters->interval_s) && news[port] > least;
    int n_rows = 0;
    for (int port = 0; port < counters->n_ports; port++) {
        if (counters->news[port].urgent || news[port] > least || (news[port] == least && n_ties-- > 0)) {
            write_row(counters, port);
            n_rows++;
        }
    }
    double interval_s = counters->interval_s;
    if (isnan(interval_s)) {
        double work = n_rows + (double)counters->n_ports / PORTS_READ_PER_ROW;
        double share = CLAMP(work / MOST_QUIET_ROWS / 2, 1.0 / SAMPLES_PER_AGE, 0.5);
        interval_s = MAX(SHORTEST_INTERVAL_S, (now_s - counters->first_sample_s) * share);
    }
    events_set(counters->events, &counters->sample, now_s + interval_s);
}

/* A flat array: for each count above zero, its port, its counter and its value. */
json_t *counters_save(const Counters *counters)
{
    json_t *saved = json_array();
    for (int port = 0; port < counters->n_ports; port++) {
        for (int counter = 0; counter < COUNTER_COUNT; counter++) {
            json_int_t count = (json_int_t)counters_read(counters, port, (Counter)counter);
            if (count == 0)
                continue;
            json_array_append_new(saved, json_integer(port));
            json_array_append_new(saved, json_integer(counter));
            json_array_append_new(saved, json_integer(count));
        }
    }
    return saved;
}

void counters_restore(Counters *counters, const json_t *saved)
{
    for (int port = 0; port < counters->n_ports; port++)
        if (counters->news[port].urgent)
            memset(counters->ports[port].counts, 0, sizeof counters->ports[port].counts);
    for (size_t i = 0; i + 2 < json_array_size(saved); i += 3) {
        json_int_t port = json_integer_value(json_array_get(saved, i));
        json_int_t counter = json_integer_value(json_array_get(saved, i + 1));
        if (port >= 0 && port < counters->n_ports && counter >= 0 && counter < COUNTER_COUNT)
            counters->ports[port].counts[counter] = json_number_value(json_array_get(saved, i + 2));
    }
    for (int port = 0; port < counters->n_ports; port++)
        counters->news[port].traffic_written = traffic_of(counters, port);
}
