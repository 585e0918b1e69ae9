#include "sim/diagnosis/links.h"

#include "sim/diagnosis/suspects.h"

#include <math.h>
#include <string.h>

#define GBIT_PER_BYTE 8e-9

static Suspect seen_in(const PortCounters *counters, const char *target, const char *kind, double sample_s,
                       double severity)
{
    return (Suspect){target,          kind,    port_counters_onset_s(counters, sample_s), sample_s,
                     GROUNDS_COUNTER, severity};
}

/* The two ends of a link tell of one fault. */
static bool is_new(GHashTable *told, const char *target, const char *what)
{
    return g_hash_table_add(told, g_strconcat(what, " ", target, NULL));
}

static void examine_counter(const PortCounters *counters, const PortHistory *port, ErrorCounter counter,
                            GHashTable *told, GArray *found)
{
    static const struct {
        const char *kind, *meaning;
        double severity;
    } readings[N_ERROR_COUNTERS] = {
        [ERRORS_LINK_DOWNED] = {"link-down", "The link went down", 4},
        [ERRORS_RETRAINED] = {"link-degrade", "The link retrained", 2},
        [ERRORS_SYMBOL] = {"bit-errors", "The link damages packets", 1},
        [ERRORS_RECEIVE] = {"packet-loss", "The link loses packets without symbol errors", 1},
        [ERRORS_RELAY] = {"black-hole", "The switch drops packets that it should forward", 3},
    };
    double count = port->errors[counter];
    const char *target = counter == ERRORS_RELAY ? port->device : port->link;
    const char *kind = counter == ERRORS_LINK_DOWNED && count > 1 ? "link-flap" : readings[counter].kind;
    if (count == 0 || (counter == ERRORS_RECEIVE && port->errors[ERRORS_SYMBOL] > 0) ||
        !is_new(told, target, kind))
        return;
    suspects_add(found,
                 seen_in(counters, target, kind, port->first_error_s[counter],
                         readings[counter].severity + count / (count + 1)),
                 "%s: %s reached %.0f at %s.", readings[counter].meaning, error_counter_names[counter], count,
                 port->device);
}

static void examine_rate(const PortCounters *counters, const PortHistory *port, double usual_bytes_per_s,
                         GHashTable *told, GArray *found)
{
    bool fell = !isnan(port->slowed_s);
    double best_bytes_per_s = fell ? port->highest_bytes_per_s : usual_bytes_per_s;
    if (!(port->lowest_bytes_per_s < best_bytes_per_s) || !is_new(told, port->link, "link-degrade"))
        return;
    double sample_s = fell ? port->slowed_s : g_array_index(port->samples, PortSample, 1).time_s;
    Suspect suspect = seen_in(counters, port->link, "link-degrade", sample_s,
                              3 - port->lowest_bytes_per_s / best_bytes_per_s);
    suspect.grounds = fell || port->errors[ERRORS_RETRAINED] > 0 ? GROUNDS_COUNTER : GROUNDS_INFERENCE;
    suspects_add(found, suspect, "The link ran at %.4g Gb/s, where %s at %.4g Gb/s.",
                 port->lowest_bytes_per_s * GBIT_PER_BYTE, fell ? "it had run" : "nearly all others run",
                 best_bytes_per_s * GBIT_PER_BYTE);
}

/* The rate that nine in ten ports reach; fabrics that mix speeds on purpose have a low one. */
static double usual_rate(const PortCounters *counters)
{
    double usual = 0;
    for (double tried = INFINITY; tried > 0;) {
        double next = 0;
        guint n_reaching = 0;
        for (guint i = 0; i < counters->ports->len; i++) {
            double rate = ((const PortHistory *)counters->ports->pdata[i])->highest_bytes_per_s;
            n_reaching += rate >= tried;
            next = rate < tried ? fmax(next, rate) : next;
        }
        usual = tried;
        tried = 10 * n_reaching >= 9 * counters->ports->len ? 0 : next;
    }
    return isinf(usual) ? 0 : usual;
}

static void count_up(GHashTable *counts, char *key)
{
    g_hash_table_insert(counts, key, GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + 1));
}

/* NULL if the target is no link. */
static char *end_of(const char *link, int end)
{
    const char *colon = strchr(link, ':');
    return !colon ? NULL
           : end  ? g_strndup(colon + 1, strcspn(colon + 1, "#"))
                  : g_strndup(link, colon - link);
}

static char *key_of(const Suspect *suspect, const char *part)
{
    return g_strconcat(suspect->kind, " ", part, NULL);
}

static void blame(const Suspect *link, GHashTable *counts, GHashTable *adapters, GHashTable *told,
                  GArray *suspects)
{
    for (int end = 1; end >= 0; end--) {
        g_autofree char *part = end_of(link->target, end);
        g_autofree char *key = part ? key_of(link, part) : NULL;
        int n_faulty = part ? GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) : 0;
        int n_known = part ? GPOINTER_TO_INT(g_hash_table_lookup(counts, part)) : 0;
        if (n_faulty < MIN(3, MAX(2, n_known)) || 2 * n_faulty <= n_known)
            continue;
        Suspect whole = *link;
        whole.target = part;
        if (g_str_equal(link->kind, "link-down") && !g_hash_table_contains(adapters, part))
            whole.kind = "switch-failure";
        if (is_new(told, part, link->kind))
            suspects_add(suspects, whole, "%d of its %d links that show in the counters fail alike. %s: %s",
                         n_faulty, n_known, link->target, link->evidence);
        return;
    }
    suspects_add(suspects, *link, "%s", link->evidence);
}

void links_blame_common_ends(const PortCounters *counters, GArray *found, GArray *suspects)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) adapters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < counters->ports->len; i++) {
        const PortHistory *port = counters->ports->pdata[i];
        char *part = g_strdup(port->is_adapter ? port->node : port->device);
        if (port->is_adapter)
            g_hash_table_add(adapters, g_strdup(part));
        count_up(counts, part);
    }
    for (guint i = 0; i < 2 * found->len; i++) {
        g_autofree char *part = end_of(suspects_at(found, i / 2)->target, (int)(i % 2));
        if (part)
            count_up(counts, key_of(suspects_at(found, i / 2), part));
    }
    for (guint i = 0; i < found->len; i++)
        blame(suspects_at(found, i), counts, adapters, told, suspects);
    g_array_set_size(found, 0);
}

void links_examine(const PortCounters *counters, GArray *suspects)
{
    g_autoptr(GArray) found = suspects_new();
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double usual_bytes_per_s = usual_rate(counters);
    for (guint i = 0; i < counters->ports->len; i++) {
        examine_rate(counters, counters->ports->pdata[i], usual_bytes_per_s, told, found);
        for (int counter = 0; counter < N_ERROR_COUNTERS; counter++)
            examine_counter(counters, counters->ports->pdata[i], (ErrorCounter)counter, told, found);
    }
    links_blame_common_ends(counters, found, suspects);
}
