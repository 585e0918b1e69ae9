#include "sim/report/plot.h"

#include "sim/report/gnuplot.h"

#include <math.h>

enum { MOST_BUCKETS = 900, MOST_LABELLED_BANDS = 8, MOST_BANDS = 300, LONGEST_LABEL = 60 };

/* Okabe and Ito's colours, which readers with colour blindness can tell apart. */
static const char *const colours[] = {"#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
#define FAULT_COLOUR "#d55e00"

/* gnuplot runs backticks and expands macros, so text reaches it only as these characters. */
static char *harmless(const char *text)
{
    return g_strcanon(g_strndup(text, LONGEST_LABEL), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _-.,:/()=+",
                      '?');
}

static void append_point(GString *script, const Point *point)
{
    if (isfinite(point->y))
        g_string_append_printf(script, "%.9g %.9g\n", point->x, point->y);
    else
        g_string_append_c(script, '\n');
}

/* A long curve keeps the ends and the extremes of each short stretch of x, so that no dip is lost. */
static void append_points(GString *script, const GArray *array, double x_max)
{
    const Point *points = (const Point *)(const void *)array->data;
    double width = x_max / MOST_BUCKETS;
    for (guint first = 0, end; first < array->len; first = end) {
        guint low = first, high = first;
        for (end = first + 1; end < array->len && points[end].x - points[first].x < width &&
                              !isfinite(points[end].y) == !isfinite(points[first].y);
             end++) {
            low = points[end].y < points[low].y ? end : low;
            high = points[end].y > points[high].y ? end : high;
        }
        for (guint i = first; i < end; i++)
            if (i == first || i == low || i == high || i + 1 == end)
                append_point(script, &points[i]);
    }
}

static void append_bands(GString *script, const Plot *plot)
{
    for (int i = 0; i < MIN(plot->n_bands, MOST_BANDS); i++) {
        const Band *band = &plot->bands[i];
        g_string_append_printf(script,
                               "set object rect from %.9g, graph 0 to %.9g, graph 1 behind fc '" FAULT_COLOUR
                               "' fs transparent solid 0.1 noborder\n"
                               "set arrow from %.9g, graph 0 to %.9g, graph 1 nohead lc '" FAULT_COLOUR "'\n",
                               band->from, band->to, band->from, band->from);
        g_autofree char *label = harmless(band->label);
        if (plot->n_bands <= MOST_LABELLED_BANDS)
            g_string_append_printf(
                script, "set label '%s' at %.9g, graph 1 %s offset 0, %.1f tc '" FAULT_COLOUR "'\n", label,
                band->from, band->from > 0.85 * plot->x_max ? "right" : "left", 0.6 + i % 2 * 0.9);
    }
}

static char *script_of(const Plot *plot)
{
    g_autofree char *x_label = harmless(plot->x_label);
    g_autofree char *y_label = harmless(plot->y_label);
    GString *script = g_string_new(NULL);
    g_string_printf(
        script,
        "set terminal svg size 900,340 dynamic noenhanced font 'sans-serif,13'\n"
        "set border 3 lc '#555555'; set tics nomirror out; set grid ytics lc '#dddddd' dt solid\n"
        "set key below horizontal; set lmargin 12; set tmargin 2.5; set offsets 0, 0, graph 0.04, 0\n"
        "set xlabel '%s'; set ylabel '%s'; set xrange [0:%.9g]; set yrange [%s:*]\n",
        x_label, y_label, plot->x_max, plot->is_rate ? "0" : "*");
    append_bands(script, plot);
    for (int i = 0; i < plot->n_curves; i++) {
        g_string_append_printf(script, "$curve%d << END\n", i);
        append_points(script, plot->curves[i].points, plot->x_max);
        g_string_append(script, "END\n");
    }
    for (int i = 0, n_coloured = 0; i < plot->n_curves; i++) {
        const Curve *curve = &plot->curves[i];
        g_autofree char *title = harmless(curve->title);
        g_string_append_printf(
            script, "%s $curve%d using 1:2 with %s lw %s lc '%s' title '%s'", i ? "," : "plot", i,
            plot->is_rate ? "fsteps" : "lines", curve->is_reference ? "2.5" : "1.5",
            curve->is_reference ? "#b0b0b0" : colours[n_coloured++ % G_N_ELEMENTS(colours)], title);
    }
    return g_string_free(g_string_append_c(script, '\n'), FALSE);
}

char *plot_svg(const Plot *plot, GError **error)
{
    g_autofree char *script = script_of(plot);
    return gnuplot_svg(script, error);
}
