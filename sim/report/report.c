#include "sim/report/report.h"

#include "sim/base/csv.h"
#include "sim/job/job.h"
#include "sim/report/account.h"
#include "sim/report/series.h"

#include <math.h>
#include <string.h>

enum { MOST_EVENTS = 200, MOST_METRICS_PLOTTED = 6 };

static const char page_head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Faultline report</title>\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<link rel=\"icon\" href=\"data:,\">\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#222;max-width:900px;margin:2em auto;padding:0 1em}\n"
    "h1{margin-bottom:0} h2{font-size:1.1em;margin:1.6em 0 .3em} table{border-collapse:collapse}\n"
    "td,th{text-align:left;vertical-align:top;padding:.1em 1.2em .1em 0} th,.time{white-space:nowrap}\n"
    ".time{text-align:right;font-variant-numeric:tabular-nums} .fault{color:#b04a00}\n"
    ".warning{background:#fff4d6;padding:.4em .8em} svg{width:100%;height:auto}\n</style>\n";

typedef struct {
    GString *html;
    GPtrArray *series, *titles;
    bool has_twin; /* it comes first */
    CsvTable *faults;
    double end_s;
} Page;

static void append_escaped(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void append_escaped(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

static void append_summary(GString *html, const Account *account, const char *name)
{
    append_escaped(html, "<h1>%s: %s</h1>\n<p>%s</p>\n", name, account->verdict, account->headline);
    for (guint i = 0; i < account->warnings->len; i++)
        append_escaped(html, "<p class=\"warning\">Warning: %s.</p>\n", (char *)account->warnings->pdata[i]);
    g_string_append(html, "<table>\n");
    for (guint i = 0; i < account->figures->len; i++) {
        const AccountLine *figure = &g_array_index(account->figures, AccountLine, i);
        append_escaped(html, "<tr><th>%s<td>%s\n", figure->label, figure->text);
    }
    g_string_append(html, account->events->len ? "</table>\n<h2>What happened</h2>\n<table>\n" : "");
    for (guint i = 0; i < account->events->len; i++) {
        const AccountLine *event = &g_array_index(account->events, AccountLine, i);
        append_escaped(html, "<tr class=\"%s\"><td class=\"time\">%.6f s<th>%s<td>%s\n",
                       event->is_fault ? "fault" : "event", event->time_s, event->label, event->text);
    }
    g_string_append(html, "</table>\n");
}

static bool add_series(Page *page, const char *folder, const char *title, GError **error)
{
    Series *series = series_read(folder, error);
    if (!series)
        return false;
    g_ptr_array_add(page->series, series);
    g_ptr_array_add(page->titles, g_strdup(title));
    page->end_s = fmax(page->end_s, series->end_s);
    return true;
}

static bool add_runs(Page *page, const char *const *folders, GError **error)
{
    g_autofree char *twin = g_build_filename(folders[0], JOB_TWIN, NULL);
    page->has_twin = add_series(page, twin, "healthy", NULL);
    for (const char *const *folder = folders; *folder; folder++) {
        g_autoptr(Account) account = account_read(*folder, MOST_EVENTS, error);
        const char *title = folders[1] ? *folder : page->has_twin ? "faulty" : "this run";
        if (!account || !add_series(page, *folder, title, error))
            return false;
        append_summary(page->html, account, folders[1] ? *folder : "Verdict");
    }
    return true;
}

typedef const GArray *(*PointsOf)(const Series *series, const char *name);

static const GArray *metric_points(const Series *series, const char *name)
{
    return g_hash_table_lookup(series->metrics, name);
}

static const GArray *rate_points(const Series *series, const char *name)
{
    return g_str_has_prefix(name, "samples") ? series->samples_per_s : series->steps_per_s;
}

static const GArray *step_points(const Series *series, const char *name G_GNUC_UNUSED)
{
    return series->steps;
}

static bool is_drawable(const GArray *points)
{
    int n_finite = 0;
    for (guint i = 0; points && i < points->len && n_finite < 2; i++)
        n_finite += isfinite(g_array_index(points, Point, i).y) != 0;
    return n_finite == 2;
}

/* A figure that fails leaves a note in its place, since the rest of the page is still of use. */
static bool append_figure(Page *page, const char *heading, const char *name, PointsOf points_of)
{
    g_autofree Curve *curves = g_new(Curve, page->series->len);
    g_autofree Band *bands = g_new(Band, page->faults->n_rows);
    Plot plot = {"simulated time (s)", name, page->end_s, points_of == rate_points, curves, 0, bands,
                 page->faults->n_rows};
    for (guint i = 0; i < page->series->len; i++) {
        const GArray *points = points_of(page->series->pdata[i], name);
        if (is_drawable(points))
            curves[plot.n_curves++] = (Curve){page->titles->pdata[i], points, i == 0 && page->has_twin};
    }
    if (!plot.n_curves || !(page->end_s > 0))
        return false;
    for (int i = 0; i < plot.n_bands; i++)
        bands[i] =
            (Band){csv_table_text(page->faults, i, "kind"), csv_table_number(page->faults, i, "start_s"),
                   fmin(page->end_s, csv_table_number(page->faults, i, "end_s"))};
    append_escaped(page->html, "<h2>%s</h2>\n", heading);
    g_autoptr(GError) error = NULL;
    g_autofree char *svg = plot_svg(&plot, &error);
    if (svg)
        g_string_append(page->html, svg);
    else
        append_escaped(page->html, "<p class=\"warning\">%s</p>\n", error->message);
    return true;
}

static void append_figures(Page *page)
{
    bool has_loss = append_figure(page, "Loss", "loss", metric_points);
    if (!append_figure(page, "Throughput", "samples a second", rate_points))
        append_figure(page, "Throughput", "steps a second", rate_points);
    append_figure(page, "Progress", "step", step_points);
    const GPtrArray *names = ((Series *)page->series->pdata[0])->metric_names;
    for (guint i = 0, n_plotted = has_loss; i < names->len && n_plotted < MOST_METRICS_PLOTTED; i++)
        if (strcmp(names->pdata[i], "loss") != 0)
            n_plotted += append_figure(page, names->pdata[i], names->pdata[i], metric_points);
}

char *report_html(const char *const *folders, GError **error)
{
    g_autoptr(GString) html = g_string_new(page_head);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    Page page = {html, series, titles};
    g_autofree char *faults_path = g_build_filename(folders[0], "faults.csv", NULL);
    g_autoptr(CsvTable) faults = add_runs(&page, folders, error) ? csv_table_read(faults_path, error) : NULL;
    if (!faults)
        return NULL;
    page.faults = faults;
    append_figures(&page);
    g_string_append(html, "</html>\n");
    return g_utf8_make_valid(html->str, -1);
}
