#include "sim/base/error.h"
#include "sim/job/summary.h"
#include "sim/report/run_view.h"

#include <errno.h>
#include <math.h>

/* Perfetto groups tracks by process. */
enum { STEPS = SPAN_KIND_COUNT, COUNTERS, N_GROUPS };
static const char *const group_names[N_GROUPS] = {"Faults", "Outages", "Events", "Steps", "Metrics"};

static json_t *add_event(json_t *events, int group, const char *phase, const char *name, double time_s)
{
    json_t *event = json_pack("{ss si si sf s{}}", "ph", phase, "pid", group + 1, "tid", group + 1, "ts",
                              time_s * G_USEC_PER_SEC, "args");
    summary_set_string(event, "name", name);
    json_array_append_new(events, event);
    return event;
}

/* As asynchronous slices, which may overlap. */
static void add_span(json_t *events, const Span *span, guint id)
{
    bool is_instant = span->to_s == span->from_s;
    for (int end = 0; end < (is_instant ? 1 : 2); end++) {
        json_t *event = add_event(events, (int)span->kind,
                                  is_instant ? "i"
                                  : end      ? "e"
                                             : "b",
                                  span->name, end ? span->to_s : span->from_s);
        summary_set_string(event, "cat", group_names[span->kind]);
        if (!is_instant)
            json_object_set_new(event, "id", json_integer(id));
        summary_set_string(json_object_get(event, "args"), "target", span->target);
        summary_set_string(json_object_get(event, "args"), "detail", span->detail);
    }
}

static void add_steps(json_t *events, const GArray *steps)
{
    for (guint i = 1; i < steps->len; i++) {
        Point before = g_array_index(steps, Point, i - 1), step = g_array_index(steps, Point, i);
        if (!isfinite(step.y))
            continue;
        g_autofree char *name = g_strdup_printf("step %.0f", step.y);
        add_event(events, STEPS, "B", name, before.x);
        add_event(events, STEPS, "E", name, step.x);
    }
}

/* A counter keeps its value until the next, while a rate holds from the point before. */
static void add_counter(json_t *events, const char *name, const GArray *points, bool is_rate)
{
    for (guint i = is_rate; i < points->len; i++) {
        double value = g_array_index(points, Point, i).y,
               time_s = g_array_index(points, Point, i - is_rate).x;
        if (isfinite(value))
            summary_set_figure(json_object_get(add_event(events, COUNTERS, "C", name, time_s), "args"),
                               "value", value);
    }
}

bool trace_write(const RunView *run, const char *path, GError **error)
{
    const Series *series = run->series;
    json_t *events = json_array();
    g_autoptr(json_t) trace = json_pack("{so}", "traceEvents", events);
    for (int group = 0; group < N_GROUPS; group++)
        summary_set_string(json_object_get(add_event(events, group, "M", "process_name", 0), "args"), "name",
                           group_names[group]);
    for (guint i = 0; i < run->spans->len; i++)
        add_span(events, &g_array_index(run->spans, Span, i), i + 1);
    add_steps(events, series->steps);
    add_counter(events, "samples_per_s", series->samples_per_s, true);
    add_counter(events, "steps_per_s", series->steps_per_s, true);
    for (guint i = 0; i < series->metric_names->len; i++) {
        const char *name = series->metric_names->pdata[i];
        add_counter(events, name, ((MetricSeries *)g_hash_table_lookup(series->metrics, name))->by_time,
                    false);
    }
    return json_dump_file(trace, path, JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0 ||
           error_bad_input(error, "cannot write %s: %s", path, g_strerror(errno));
}
