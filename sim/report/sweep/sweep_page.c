#include "sim/report/sweep/sweep_page.h"

#include "sim/base/units.h"
#include "sim/job/verdict.h"
#include "sim/report/boxes.h"
#include "sim/report/plot.h"
#include "sim/report/sweep/layout.h"

#include <math.h>
#include <string.h>

enum {
    MOST_MEASURES = 12,
    MOST_CURVES = 8,
    MOST_CELLS = 1024,
    MOST_NUMBERED_COLUMNS = 12,
    MOST_BARS = 50,
    MOST_TABLE_ROWS = 200,
    LOG_AXIS_SPAN = 20
};

static const char *colour_of(const char *verdict)
{
    static const char *const colours[][2] = {
        {"unaffected", COLOUR_SKY},  {"completed", "#9ecae1"},      {"slowed", COLOUR_BLUE},
        {"recovered", COLOUR_GREEN}, {"wrong-result", COLOUR_PINK}, {"diverged", "#882255"},
        {"aborted", COLOUR_FAULT},   {"hung", COLOUR_ORANGE},       {"crashed", "#000000"},
        {"not-injected", "#dddddd"}, {"baseline-failed", "#999933"}};
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++)
        if (g_str_equal(colours[i][0], verdict))
            return colours[i][1];
    return "#777777";
}

/* The runs of each bar with this value in `column`. Many points are pooled by their first key. */
static double *count_by_bar(const SweepLayout *layout, const char *column, guint n_bars)
{
    double *counts = g_new0(double, n_bars);
    for (int row = 0; row < layout->table->n_rows; row++)
        counts[layout->table->n_rows <= MOST_BARS ? (guint)row : layout->column_of[row]] +=
            fmax(0, csv_table_number(layout->table, row, column));
    return counts;
}

static void add_outcomes(Page *page, const SweepLayout *layout)
{
    bool is_pooled = layout->table->n_rows > MOST_BARS;
    g_autoptr(GPtrArray) labels =
        is_pooled ? g_ptr_array_ref(layout->across) : g_ptr_array_new_with_free_func(g_free);
    for (int row = 0; row < layout->table->n_rows && !is_pooled; row++)
        g_ptr_array_add(labels, sweep_layout_label(layout, row, 0));
    if (labels->len > MOST_CELLS)
        return;
    Figure *figure =
        page_add_figure(page, "outcomes", "Outcomes", is_pooled ? "Pooled by the first key." : "");
    g_autofree double *runs = count_by_bar(layout, "runs", labels->len);
    g_autofree double *left = g_new0(double, labels->len);
    g_autoptr(GString) layers = g_string_new(NULL);
    for (const char *const *verdict = verdict_names; *verdict; verdict++) {
        g_autofree double *counts = count_by_bar(layout, *verdict, labels->len);
        int n_boxes = 0;
        for (guint bar = 0; bar < labels->len; bar++) {
            if (counts[bar] == 0)
                continue;
            if (!n_boxes++)
                boxes_open_layer(figure, layers, *verdict, colour_of(*verdict));
            boxes_add(figure, (Box){left[bar], left[bar] + counts[bar] / runs[bar], bar - 0.4, bar + 0.4});
            left[bar] += counts[bar] / runs[bar];
        }
        if (n_boxes)
            boxes_close_layer(figure);
    }
    figure_set_rows(figure, labels);
    boxes_draw(figure, layers, "share of the runs", 0, 1);
}

static int compare_x(const void *a, const void *b)
{
    return (((const Point *)a)->x > ((const Point *)b)->x) - (((const Point *)a)->x < ((const Point *)b)->x);
}

/* `owner` frees them. */
static GArray *points_of(const SweepLayout *layout, guint curve, const char *measure, const char *part,
                         GPtrArray *owner)
{
    GArray *points = points_new();
    for (int row = 0; row < layout->table->n_rows; row++)
        if (layout->row_of[row] == curve)
            points_add(points, layout->places[layout->column_of[row]],
                       sweep_layout_value(layout, row, measure, part));
    g_array_sort(points, compare_x);
    g_ptr_array_add(owner, points);
    return points;
}

static void fit_x_axis(const SweepLayout *layout, Plot *plot)
{
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < layout->across->len; i++) {
        least = fmin(least, layout->places[i]);
        most = fmax(most, layout->places[i]);
    }
    plot->is_log_x = least > 0 && most >= LOG_AXIS_SPAN * least;
    double margin = most > least ? (most - least) / 20 : 1;
    plot->x_min = plot->is_log_x ? least / 1.2 : least - margin;
    plot->x_max = plot->is_log_x ? most * 1.2 : most + margin;
}

static void add_curves(Page *page, const SweepLayout *layout, const char *measure)
{
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Curve curves[MOST_CURVES];
    Plot plot = {layout->table->columns[0], measure, .curves = curves};
    for (guint i = 0; i < layout->down->len; i++) {
        curves[plot.n_curves] = (Curve){layout->down->pdata[i],
                                        points_of(layout, i, measure, "mean", owner),
                                        (int)i,
                                        0,
                                        points_of(layout, i, measure, "low", owner),
                                        points_of(layout, i, measure, "high", owner)};
        plot.n_curves += points_count_finite(curves[plot.n_curves].points) > 0;
    }
    fit_x_axis(layout, &plot);
    Figure *figure = page_add_figure(page, measure, measure, "Means over the seeds, with 95% intervals.");
    figure_set_tics(figure, 'x', layout->across, layout->places, MOST_NUMBERED_COLUMNS);
    plot_draw(&plot, figure);
}

static void add_heat_map(Page *page, const SweepLayout *layout, const char *measure)
{
    g_autofree char *name = g_strconcat(measure, "-map", NULL);
    Figure *figure =
        page_add_figure(page, name, measure, "Means over the seeds. A blank cell has no finite value.");
    figure_add(figure, "$cells << END\n");
    for (int row = 0; row < layout->table->n_rows; row++) {
        double mean = sweep_layout_value(layout, row, measure, "mean");
        if (isfinite(mean))
            figure_add(figure, "%u %u %.9g\n", layout->column_of[row], layout->row_of[row], mean);
    }
    figure_add(figure, "END\n");
    figure_set_rows(figure, layout->down);
    figure_set_tics(figure, 'x', layout->across, NULL, MOST_NUMBERED_COLUMNS);
    figure_add(
        figure,
        "unset key; set xlabel %s; set xrange [-0.5:%g]; set cbtics scale 0; set palette maxcolors 32\n"
        "set palette defined (0 '#fff7e0', 1 '#fdbb6b', 2 '#e8602c')\n%s"
        "plot $cells using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder fc palette%s\n",
        figure_quote(layout->table->columns[0]).text, layout->across->len - 0.5,
        layout->across->len <= MOST_NUMBERED_COLUMNS ? "unset colorbox\n" : "",
        layout->across->len <= MOST_NUMBERED_COLUMNS ? ", $cells using 1:2:(sprintf('%.4g', $3)) with labels"
                                                     : "");
}

/* The measures whose mean is not the same everywhere. */
static GPtrArray *varying_measures(const SweepLayout *layout)
{
    GPtrArray *measures = g_ptr_array_new_with_free_func(g_free);
    for (char **column = layout->table->columns + layout->n_keys; *column && measures->len < MOST_MEASURES;
         column++) {
        double least = INFINITY, most = -INFINITY;
        for (int row = 0; row < layout->table->n_rows && g_str_has_suffix(*column, "_mean"); row++) {
            double mean = csv_table_number(layout->table, row, *column);
            least = isfinite(mean) ? fmin(least, mean) : least;
            most = isfinite(mean) ? fmax(most, mean) : most;
        }
        if (most - least > 1e-6 * fabs(most) || (layout->table->n_rows == 1 && isfinite(most)))
            g_ptr_array_add(measures, g_strndup(*column, strlen(*column) - strlen("_mean")));
    }
    return measures;
}

static void add_table(Page *page, const SweepLayout *layout, const GPtrArray *measures)
{
    page_add(page, "<h2>Means, with half their 95%% intervals</h2>\n<div class=\"scroll\"><table "
                   "class=\"ruled\"><tr><th>");
    for (guint i = 0; i < measures->len; i++)
        page_add(page, "<th>%s", (char *)measures->pdata[i]);
    for (int row = 0; row < MIN(layout->table->n_rows, MOST_TABLE_ROWS); row++) {
        g_autofree char *label = sweep_layout_label(layout, row, 0);
        page_add(page, "\n<tr><th>%s", label);
        for (guint i = 0; i < measures->len; i++) {
            double mean = sweep_layout_value(layout, row, measures->pdata[i], "mean");
            double margin = sweep_layout_value(layout, row, measures->pdata[i], "high") - mean;
            page_add(page, "<td>%s", isnan(mean) ? "-" : number_format_digits(mean, 4).text);
            if (margin > 0)
                page_add(page, "&nbsp;&plusmn;%.2g", margin);
        }
    }
    page_add(page, "</table></div>\n<p>%s</p>\n",
             layout->table->n_rows > MOST_TABLE_ROWS ? "The rest is in summary.csv." : "");
}

bool sweep_page_add(Page *page, const char *path, GError **error)
{
    g_autoptr(SweepLayout) layout = sweep_layout_read(path, error);
    if (!layout)
        return false;
    const CsvTable *table = layout->table;
    g_autofree char *horizon = quantity_describe(QUANTITY_TIME, csv_table_number(table, 0, "horizon_s"));
    page_add(page, "<h1>Sweep");
    for (int key = 0; key < layout->n_keys; key++)
        page_add(page, "%s %s", key ? "," : " of", table->columns[key]);
    page_add(page,
             "</h1>\n<p>Points: %d. Runs at each: %s. A job that did not end counts as standing still until "
             "%s.</p>\n",
             table->n_rows, csv_table_text(table, 0, "runs"), horizon);
    add_outcomes(page, layout);
    g_autoptr(GPtrArray) measures = varying_measures(layout);
    bool has_curves = layout->down->len <= MOST_CURVES && table->n_rows <= MOST_CELLS;
    bool has_maps = layout->down->len > 1 && table->n_rows <= MOST_CELLS;
    if (table->n_rows > MOST_CELLS)
        page_add(page, "<p class=\"warning\">Curves and heat maps are drawn for up to %d points.</p>\n",
                 MOST_CELLS);
    for (guint i = 0; i < measures->len && table->n_rows > 1; i++) {
        if (has_curves)
            add_curves(page, layout, measures->pdata[i]);
        if (has_maps)
            add_heat_map(page, layout, measures->pdata[i]);
    }
    add_table(page, layout, measures);
    return true;
}
