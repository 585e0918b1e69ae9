#include "sim/report/run_view.h"

#include <math.h>

enum { MOST_OTHER_METRICS = 6 };
#define TIME_LABEL "simulated time (s)"
#define LOG_AXIS_SPAN 30

static const char *const training_metrics[] = {"loss", "accuracy", NULL};
static const char *const latency_metrics[] = {"p99_s", "p50_s", NULL};

typedef struct {
    Page *page;
    const GPtrArray *runs;
    GArray *bands;
    GArray *curves; /* of the figure being gathered */
    GStringChunk *titles;
} Drawing;

typedef const GArray *(*PointsOf)(const Series *series, const char *metric);

static const GArray *by_time(const Series *series, const char *metric)
{
    const MetricSeries *found = g_hash_table_lookup(series->metrics, metric);
    return found ? found->by_time : NULL;
}

static const GArray *by_step(const Series *series, const char *metric)
{
    const MetricSeries *found = g_hash_table_lookup(series->metrics, metric);
    return found ? found->by_step : NULL;
}

static const GArray *sample_rate(const Series *series, const char *metric G_GNUC_UNUSED)
{
    return series->samples_per_s;
}

static const GArray *step_rate(const Series *series, const char *metric G_GNUC_UNUSED)
{
    return series->steps_per_s;
}

static const GArray *progress(const Series *series, const char *metric G_GNUC_UNUSED)
{
    return series->steps;
}

static void gather(Drawing *drawing, PointsOf points_of, const char *metric, const char *note, int dash)
{
    int n_coloured = 0;
    for (guint i = 0; i < drawing->runs->len; i++) {
        const RunView *run = drawing->runs->pdata[i];
        g_autofree char *title = g_strjoin(", ", run->title, note, NULL);
        Curve curve = {g_string_chunk_insert(drawing->titles, title), points_of(run->series, metric),
                       run->is_twin ? CURVE_REFERENCE : n_coloured++, dash};
        if (points_count_finite(curve.points))
            g_array_append_val(drawing->curves, curve);
    }
}

/* Sets the axes to suit the curves. False if none of them is more than a point. */
static bool fit_axes(Plot *plot)
{
    double least = INFINITY, most = -INFINITY;
    bool has_line = false;
    for (int i = 0; i < plot->n_curves; i++) {
        const GArray *points = plot->curves[i].points;
        has_line |= points_count_finite(points) > 1;
        for (guint j = 0; j < points->len; j++) {
            Point point = g_array_index(points, Point, j);
            plot->x_max = fmax(plot->x_max, point.x);
            least = isfinite(point.y) ? fmin(least, point.y) : least;
            most = isfinite(point.y) ? fmax(most, point.y) : most;
        }
    }
    plot->is_log_y &= least > 0 && most > LOG_AXIS_SPAN * least;
    return has_line && plot->x_max > 0;
}

/* Draws the curves gathered so far. `plot.is_log_y` allows a logarithmic axis. */
static bool draw(Drawing *drawing, Plot plot, const char *name, const char *title, const char *caption)
{
    plot.curves = (const Curve *)(void *)drawing->curves->data;
    plot.n_curves = (int)drawing->curves->len;
    if (!plot.x_label) {
        plot.x_label = TIME_LABEL;
        plot.bands = (const Band *)(void *)drawing->bands->data;
        plot.n_bands = (int)drawing->bands->len;
        for (guint i = 0; i < drawing->runs->len; i++)
            plot.x_max = fmax(plot.x_max, ((RunView *)drawing->runs->pdata[i])->series->end_s);
    }
    bool is_drawn = fit_axes(&plot);
    if (is_drawn)
        plot_draw(&plot, page_add_figure(drawing->page, name, title, caption));
    g_array_set_size(drawing->curves, 0);
    return is_drawn;
}

static bool draw_metric(Drawing *drawing, const char *metric, bool against_step)
{
    const char *axis = against_step ? "step" : "time";
    g_autofree char *name = g_strjoin("-", metric, axis, NULL);
    g_autofree char *title = g_strjoin(" against ", metric, axis, NULL);
    gather(drawing, against_step ? by_step : by_time, metric, NULL, 0);
    return draw(drawing, (Plot){against_step ? axis : NULL, metric, .is_log_y = true}, name, title,
                against_step ? "Curves that coincide here differ only in timing." : "");
}

static void draw_throughput(Drawing *drawing)
{
    static const char caption[] = "The mean rate between two reported steps, repeated ones included.";
    gather(drawing, sample_rate, NULL, NULL, 0);
    if (draw(drawing, (Plot){.y_label = "samples a second", .is_rate = true}, "throughput", "Throughput",
             caption))
        return;
    gather(drawing, step_rate, NULL, NULL, 0);
    draw(drawing, (Plot){.y_label = "steps a second", .is_rate = true}, "throughput", "Throughput", caption);
}

static void draw_other_metrics(Drawing *drawing, const GPtrArray *names)
{
    for (guint i = 0, n_drawn = 0; i < names->len && n_drawn < MOST_OTHER_METRICS; i++)
        if (!g_strv_contains(training_metrics, names->pdata[i]) &&
            !g_strv_contains(latency_metrics, names->pdata[i]))
            n_drawn += draw_metric(drawing, names->pdata[i], false);
}

void curve_figures_add(Page *page, const GPtrArray *runs, const RunView *marked)
{
    g_autoptr(GArray) bands = g_array_new(FALSE, FALSE, sizeof(Band));
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(Curve));
    g_autoptr(GStringChunk) titles = g_string_chunk_new(256);
    Drawing drawing = {page, runs, bands, curves, titles};
    for (guint i = 0; i < marked->spans->len; i++) {
        const Span *span = &g_array_index(marked->spans, Span, i);
        if (span->kind == SPAN_FAULT)
            g_array_append_vals(bands, &(Band){span->name, span->from_s, span->to_s}, 1);
    }
    for (int i = 0; latency_metrics[i]; i++)
        gather(&drawing, by_time, latency_metrics[i], latency_metrics[i], i);
    draw(&drawing, (Plot){.y_label = "latency (s)", .is_log_y = true}, "latency", "Request latency",
         "The median and the 99th percentile of each window, as the program reports them.");
    draw_throughput(&drawing);
    for (int i = 0; training_metrics[i]; i++) {
        draw_metric(&drawing, training_metrics[i], false);
        draw_metric(&drawing, training_metrics[i], true);
    }
    gather(&drawing, progress, NULL, NULL, 0);
    draw(&drawing, (Plot){.y_label = "step"}, "progress", "Progress", "A drop is work that a restart lost.");
    draw_other_metrics(&drawing, marked->series->metric_names);
}
