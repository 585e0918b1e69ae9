#include "sim/job/metrics.h"

#include "sim/base/units.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"

#include <math.h>
#include <string.h>

#define PAIR_PATTERN                                                        \
    "(?i)(?<![\\w./-])([a-z_][\\w./-]*+) ?= "                               \
    "?([-+]?(?:(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?|nan|inf(?:inity)?))" \
    "(?=$|[\\s;)\\]}|%]|[,.](?!\\d))"

typedef struct {
    double value, step;
    int attempt, rank;
} Reading;

struct Metrics {
    CsvWriter *convergence;
    GStrv named;         /* the scenario's names and patterns */
    GPtrArray *patterns; /* of GRegex, in that order */
    GRegex *pair, *step;
    GTree *finals; /* name -> Reading */
    double samples;
    GArray *windows; /* of Reading: each served_in_time that stands */
};

static GRegex *compile(const char *pattern)
{
    /* Raw, because a program may print any bytes. */
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static int compare_names(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

Metrics *metrics_new(const Scenario *scenario, CsvWriter *convergence)
{
    Metrics *metrics = g_new(Metrics, 1);
    *metrics = (Metrics){convergence,
                         scenario->metrics,
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
                         compile(PAIR_PATTERN),
                         compile(scenario->runtime.step_pattern),
                         g_tree_new_full(compare_names, NULL, g_free, g_free),
                         NAN};
    for (char **name = scenario->metrics; name && *name; name += 2)
        g_ptr_array_add(metrics->patterns, compile(name[1]));
    metrics->windows = g_array_new(FALSE, FALSE, sizeof(Reading));
    return metrics;
}

void metrics_free(Metrics *metrics)
{
    g_ptr_array_unref(metrics->patterns);
    g_regex_unref(metrics->pair);
    g_regex_unref(metrics->step);
    g_tree_unref(metrics->finals);
    g_array_unref(metrics->windows);
    g_free(metrics);
}

/* Faults change the order in which ranks print, which must not change the final value. Within a step the
 * lowest rank counts, unless another's value is not finite. */
static bool supersedes(const Reading *next, const Reading *held)
{
    if (next->attempt != held->attempt || next->rank == held->rank)
        return true;
    if (next->step != held->step && !isnan(next->step))
        return !(next->step < held->step);
    if (!isfinite(next->value) != !isfinite(held->value))
        return !isfinite(next->value);
    return next->rank < held->rank;
}

/* A restarted service that goes through a window again serves the same requests, which count once. */
static void take_window(GArray *windows, const Reading *reading)
{
    for (; windows->len; g_array_set_size(windows, windows->len - 1)) {
        const Reading *last = &g_array_index(windows, Reading, windows->len - 1);
        if (last->attempt == reading->attempt || !(last->step >= reading->step))
            break;
    }
    g_array_append_vals(windows, reading, 1);
}

static void take(Metrics *metrics, const char *name, double time_s, const Reading *reading)
{
    if (strcmp(name, "samples") == 0) {
        metrics->samples = reading->value;
        return;
    }
    if (strcmp(name, "served_in_time") == 0)
        take_window(metrics->windows, reading);
    CsvWriter *csv = metrics->convergence;
    csv_writer_number(csv, time_s);
    csv_writer_number(csv, reading->attempt);
    csv_writer_number(csv, reading->step);
    csv_writer_text(csv, name);
    csv_writer_text(csv, number_format(reading->value).text);
    csv_writer_number(csv, reading->rank);
    csv_writer_end_row(csv);
    Reading *held = g_tree_lookup(metrics->finals, name);
    if (!held)
        g_tree_insert(metrics->finals, g_strdup(name), g_memdup2(reading, sizeof *reading));
    else if (supersedes(reading, held))
        *held = *reading;
}

/* Leaves `value` alone unless the first group is a number. */
static bool find_number(const GRegex *regex, const char *text, double *value)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    if (!found)
        return false;
    /* '([0-9.]+)' also takes the full stop that ends a sentence. */
    if (g_str_has_suffix(found, "."))
        found[strlen(found) - 1] = 0;
    double number;
    if (!number_parse(g_strstrip(found), &number))
        return false;
    *value = number;
    return true;
}

/* Not if the scenario's pattern for that name has read the line already. */
static bool is_pair_metric(const Metrics *metrics, const char *name, const char *line)
{
    for (guint i = 0; i < metrics->patterns->len; i++)
        if (strcmp(metrics->named[2 * i], name) == 0 &&
            find_number(metrics->patterns->pdata[i], line, &(double){0}))
            return false;
    return g_ascii_strcasecmp(name, "step") != 0 && g_ascii_strcasecmp(name, "rank") != 0;
}

int metrics_read_line(Metrics *metrics, const Record *line, int attempt, double step)
{
    if (!metrics->patterns->len && !strchr(line->text, '='))
        return 0;
    Reading reading = {.step = step, .attempt = attempt, .rank = line->index};
    find_number(metrics->step, line->text, &reading.step);
    int count = 0;
    for (guint i = 0; i < metrics->patterns->len; i++) {
        if (find_number(metrics->patterns->pdata[i], line->text, &reading.value)) {
            take(metrics, metrics->named[2 * i], line->time_s, &reading);
            count++;
        }
    }
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(metrics->pair, line->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        if (is_pair_metric(metrics, name, line->text) && number_parse(value, &reading.value)) {
            take(metrics, name, line->time_s, &reading);
            count++;
        }
    }
    return count;
}

double metrics_samples(const Metrics *metrics)
{
    return metrics->samples;
}

static gboolean add_final(void *name, void *reading, void *finals)
{
    json_object_set_new(finals, name, summary_metric_new(((Reading *)reading)->value));
    return FALSE;
}

void metrics_summarise(const Metrics *metrics, json_t *summary)
{
    json_t *finals = json_object();
    g_tree_foreach(metrics->finals, add_final, finals);
    json_object_set_new(summary, "metrics", finals);
    double offered = summary_figure(finals, "offered_requests");
    double served = 0;
    for (guint i = 0; i < metrics->windows->len; i++)
        served += g_array_index(metrics->windows, Reading, i).value;
    if (offered > 0)
        summary_set_figure(summary, "availability", served / offered);
    for (char **name = metrics->named; name && *name; name += 2)
        if (strcmp(*name, "samples") == 0 ? isnan(metrics->samples) : !json_object_get(finals, *name))
            summary_warn(summary, "the pattern of the metric '%s' found no number in the program's output",
                         *name);
}

static bool is_timing(const char *name)
{
    static const char *const endings[] = {"_s",  "_ms",      "_us",           "_per_gpu",
                                          "mfu", "requests", "served_in_time"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return true;
    return false;
}

static bool copy_timing(char **fields, int n_fields, int line G_GNUC_UNUSED, void *csv,
                        GError **error G_GNUC_UNUSED)
{
    enum { METRIC_COLUMN = 3 };
    if (n_fields <= METRIC_COLUMN || !is_timing(fields[METRIC_COLUMN]))
        return true;
    for (int i = 0; i < n_fields; i++)
        csv_writer_text(csv, fields[i]);
    csv_writer_end_row(csv);
    return true;
}

bool metrics_keep_only_timings(const char *folder, json_t *summary, GError **error)
{
    json_t *finals = json_object_get(summary, "metrics"), *value;
    const char *name;
    void *next;
    json_object_foreach_safe(finals, next, name, value)
    {
        if (!is_timing(name))
            json_object_del(finals, name);
    }
    json_object_del(summary, "result_digest");
    g_autofree char *path = folder_add(folder, "convergence.csv");
    g_autofree char *unfiltered = folder_add(folder, "convergence.unfiltered");
    rename(path, unfiltered);
    CsvWriter *csv = csv_writer_new(path, CONVERGENCE_COLUMNS, error);
    bool is_copied = csv && csv_read_rows(unfiltered, copy_timing, csv, error);
    remove(unfiltered);
    return csv && csv_writer_close(csv, is_copied ? error : NULL) && is_copied;
}
