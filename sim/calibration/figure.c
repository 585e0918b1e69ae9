#include "sim/calibration/figure.h"

#include "sim/report/gnuplot.h"

#include <math.h>

static const char *const preamble =
    "set terminal svg size 760,620 dynamic noenhanced font 'sans-serif,13' background 'white'\n"
    "set logscale xy; set size square; set grid lc '#dddddd' dt solid; set key outside right top Left "
    "reverse\n"
    "set format xy '%.0s%cs'; set xlabel 'measured'; set ylabel 'predicted'; set colorsequence podo\n";

/* Series of one library and test share a symbol. Their names are ours, so none is a user's text. */
static char *group_of(const TimingSeries *series)
{
    return g_strconcat(library_name(series->library), " ", series->test, NULL);
}

static void add_points(GString *script, const GPtrArray *all, const char *group, double *least_s,
                       double *most_s)
{
    for (guint i = 0; i < all->len; i++) {
        const TimingSeries *series = all->pdata[i];
        g_autofree char *own_group = group_of(series);
        for (guint j = 0; g_str_equal(own_group, group) && j < series->points->len; j++) {
            const TimedPoint *point = series_point(series, j);
            g_string_append_printf(script, "%.6g %.6g\n", point->measured_s, point->predicted_s);
            *least_s = fmin(*least_s, fmin(point->measured_s, point->predicted_s));
            *most_s = fmax(*most_s, fmax(point->measured_s, point->predicted_s));
        }
    }
}

char *figure_of_accuracy(const GPtrArray *series, GError **error)
{
    g_autoptr(GString) script = g_string_new(preamble);
    g_autoptr(GString) plot =
        g_string_new("plot x lc '#555555' title 'exact', 1.3 * x lc '#999999' dt 2 title "
                     "'30% off', 0.7 * x lc '#999999' dt 2 notitle");
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double least_s = INFINITY, most_s = 0;
    for (guint i = 0; i < series->len; i++) {
        char *group = group_of(series->pdata[i]);
        if (!g_hash_table_add(drawn, group))
            continue;
        guint number = g_hash_table_size(drawn);
        g_string_append_printf(script, "$group%u << END\n", number);
        add_points(script, series, group, &least_s, &most_s);
        g_string_append(script, "END\n");
        g_string_append_printf(plot, ", $group%u with points lc %u pt %u ps 0.6 title '%s'", number,
                               2 + (number + 3) % 7, 4 + 2 * (number % 5), group);
    }
    least_s = fmax(least_s, 1e-10) / 2;
    g_string_append_printf(script, "set xrange [%g:%g]; set yrange [%g:%g]\n%s\n", least_s, 2 * most_s,
                           least_s, 2 * most_s, plot->str);
    return gnuplot_svg(script->str, error);
}
