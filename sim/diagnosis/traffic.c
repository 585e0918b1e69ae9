#include "sim/diagnosis/traffic.h"

#include "sim/detection/median.h"
#include "sim/diagnosis/links.h"
#include "sim/diagnosis/suspects.h"

#include <math.h>
#include <string.h>

#define SATURATED 0.98
#define IDLE_ADAPTERS 0.7 /* a job whose adapters are busier could saturate a link by itself */
#define LEAST_RISE 0.25
#define LEAST_WAIT_RISE 0.05
enum { SPAN_ITERATIONS = 2, LEAST_SPANS = 2, MOST_ALWAYS_FULL = 4, NONE = -1 };

/* Stretches long enough to average over compute and communication. */
typedef struct {
    int count;
    double *bounds_s;
    double *job_shares; /* how busy the median adapter is */
} Spans;

static double busy_share(const PortHistory *port, const Spans *spans, int span)
{
    double from_s = spans->bounds_s[span], to_s = spans->bounds_s[span + 1];
    return (port_at(port, to_s).busy_s - port_at(port, from_s).busy_s) / (to_s - from_s);
}

static Spans make_spans(const PortCounters *counters, const AttemptTimings *attempt)
{
    guint n_windows = attempt->steady->len;
    Spans spans = {0, g_new(double, n_windows + 1), g_new(double, n_windows)};
    spans.bounds_s[0] = attempt_steady(attempt, 0)->start_s;
    double least_s = attempt->has_iterations ? 0 : (attempt_end_s(attempt) - spans.bounds_s[0]) / 10;
    for (guint i = 0, n_iterations = 0; i < n_windows; i++) {
        const TimingWindow *window = attempt_steady(attempt, i);
        n_iterations += attempt->has_iterations ? window->n_iterations : SPAN_ITERATIONS;
        if (n_iterations < SPAN_ITERATIONS || window->end_s - spans.bounds_s[spans.count] <= least_s)
            continue;
        spans.bounds_s[++spans.count] = window->end_s;
        n_iterations = 0;
    }
    g_autofree double *shares = g_new(double, counters->ports->len);
    for (int span = 0; span < spans.count; span++) {
        for (guint i = 0; i < counters->ports->len; i++) {
            const PortHistory *port = counters->ports->pdata[i];
            double share = port->is_adapter ? busy_share(port, &spans, span) : 0;
            shares[i] = share > 0 ? share : NAN;
        }
        spans.job_shares[span] = fmax(1e-9, median_of(shares, (int)counters->ports->len));
    }
    return spans;
}

/* The first of some spans in a row in which the port is full, or far busier than the job has made it. */
static int find_onset(const PortHistory *port, const Spans *spans, bool may_rise)
{
    double most = 0, most_per_job = 0;
    for (int span = 0, n_busy = 0; span < spans->count; span++) {
        double share = busy_share(port, spans, span), job_share = spans->job_shares[span];
        bool is_full = share >= SATURATED && job_share <= IDLE_ADAPTERS;
        bool has_risen = may_rise && span - n_busy >= LEAST_SPANS &&
                         share >= fmax(most, most_per_job * job_share) + LEAST_RISE;
        n_busy = is_full || has_risen ? n_busy + 1 : 0;
        if (n_busy == LEAST_SPANS)
            return span + 1 - n_busy;
        if (!n_busy && span > 0) {
            /* One span behind, since the onset may lie within the last. */
            double earlier = busy_share(port, spans, span - 1);
            most = fmax(most, earlier);
            most_per_job = fmax(most_per_job, earlier / spans->job_shares[span - 1]);
        }
    }
    return NONE;
}

static bool is_explained(const PortHistory *port, const GArray *suspects)
{
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        if (suspect->target == port->link ||
            (suspect->grounds == GROUNDS_COUNTER && link_ends_at(port->link, suspect->target)))
            return true;
    }
    return false;
}

/* Traffic into a node alone is an incast, which also fills the links on its way. */
static void blame_incasts(GArray *found, GHashTable *busy_ends, const PortCounters *counters)
{
    double incast_s = NAN;
    g_autoptr(GHashTable) host_links = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < counters->ports->len; i++) {
        const PortHistory *port = counters->ports->pdata[i];
        if (port->is_adapter)
            g_hash_table_insert(host_links, (void *)port->link, (void *)port);
    }
    for (guint i = 0; i < found->len; i++) {
        Suspect *suspect = suspects_at(found, i);
        const PortHistory *adapter = g_hash_table_lookup(host_links, suspect->target);
        if (!adapter || g_hash_table_contains(busy_ends, adapter))
            continue;
        suspect->target = adapter->node;
        suspect->severity += 1;
        incast_s = fmin(incast_s, suspect->start_s);
    }
    for (guint i = found->len; i-- > 0;) {
        const Suspect *suspect = suspects_at(found, i);
        if (suspect->detected_s >= incast_s && strchr(suspect->target, ':') &&
            !g_hash_table_contains(host_links, suspect->target))
            g_array_remove_index(found, i);
    }
}

void traffic_examine(const PortCounters *counters, const AttemptTimings *attempt, GArray *suspects)
{
    Spans spans = make_spans(counters, attempt);
    bool may_rise = !suspects_find(suspects, NULL, "link-down") &&
                    !suspects_find(suspects, NULL, "link-flap") &&
                    !suspects_find(suspects, NULL, "switch-failure");
    g_autoptr(GArray) found = suspects_new();
    g_autoptr(GHashTable) busy = g_hash_table_new(NULL, NULL); /* ports and their links */
    int n_always_full = 0;
    for (guint i = 0; i < counters->ports->len; i++) {
        PortHistory *port = counters->ports->pdata[i];
        int span = find_onset(port, &spans, may_rise);
        if (span == NONE || is_explained(port, suspects) || !g_hash_table_add(busy, port) ||
            !g_hash_table_add(busy, (void *)port->link))
            continue;
        double share = busy_share(port, &spans, span + 1);
        n_always_full += span == 0;
        suspects_add(found,
                     (Suspect){port->link, "congestion", span ? spans.bounds_s[span] : 0,
                               spans.bounds_s[span + LEAST_SPANS], GROUNDS_INFERENCE, 1 + share},
                     "%s sent on %s for %.0f%% of the time, while the median adapter sent for %.0f%%. The "
                     "link counted no errors.",
                     port->device, port->link, 100 * fmin(share, 1), 100 * spans.job_shares[span + 1]);
    }
    /* Many links that are always full are the job's own bottleneck. */
    for (guint i = found->len; n_always_full > MOST_ALWAYS_FULL && i-- > 0;)
        if (suspects_at(found, i)->start_s == 0)
            g_array_remove_index(found, i);
    blame_incasts(found, busy, counters);
    links_blame_common_ends(counters, found, suspects);
    g_free(spans.bounds_s);
    g_free(spans.job_shares);
}

const PortHistory *traffic_most_held_up(const PortCounters *counters, double start_s, double change_s,
                                        double end_s)
{
    const PortHistory *worst = NULL;
    double most = LEAST_WAIT_RISE;
    for (guint i = 0; i < counters->ports->len; i++) {
        const PortHistory *port = counters->ports->pdata[i];
        double at_change_s = port_at(port, change_s).waiting_s;
        double rise = (port_at(port, end_s).waiting_s - at_change_s) / (end_s - change_s) -
                      (at_change_s - port_at(port, start_s).waiting_s) / (change_s - start_s);
        /* A stall spreads upstream from the node that causes it. */
        rise *= port->node && !port->is_adapter ? 2 : 1;
        worst = rise > most ? port : worst;
        most = fmax(most, rise);
    }
    return worst;
}
