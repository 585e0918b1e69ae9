#include "sim/report/plot.h"

#include <math.h>

enum { MOST_BUCKETS = 600, MOST_LABELLED_BANDS = 8, MOST_BANDS = 100, MOST_MARKED_POINTS = 30 };

static const char *const colours[] = {COLOUR_BLUE, COLOUR_ORANGE, COLOUR_GREEN, COLOUR_PINK,
                                      COLOUR_SKY,  "#000000",     COLOUR_FAULT, "#999933"};

GArray *points_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Point));
}

void points_add(GArray *points, double x, double y)
{
    g_array_append_vals(points, &(Point){x, y}, 1);
}

int points_count_finite(const GArray *points)
{
    int count = 0;
    for (guint i = 0; points && i < points->len; i++)
        count += isfinite(g_array_index(points, Point, i).y) != 0;
    return count;
}

static void add_point(Figure *figure, const Curve *curve, guint i)
{
    Point point = g_array_index(curve->points, Point, i);
    if (isfinite(point.y))
        figure_add(figure, "%.9g %.9g", point.x, point.y);
    if (isfinite(point.y) && curve->lows)
        figure_add(figure, " %.9g %.9g", g_array_index(curve->lows, Point, i).y,
                   g_array_index(curve->highs, Point, i).y);
    figure_add(figure, "\n");
}

/* A long curve keeps the ends and the extremes of each short stretch of x, so that no dip is lost. */
static void add_points(Figure *figure, const Curve *curve, double width)
{
    const Point *points = (const Point *)(const void *)curve->points->data;
    guint count = curve->points->len;
    for (guint first = 0, end; first < count; first = end) {
        guint low = first, high = first;
        for (end = first + 1; end < count && fabs(points[end].x - points[first].x) < width &&
                              !isfinite(points[end].y) == !isfinite(points[first].y);
             end++) {
            low = points[end].y < points[low].y ? end : low;
            high = points[end].y > points[high].y ? end : high;
        }
        for (guint i = first; i < end; i++)
            if (i == first || i == low || i == high || i + 1 == end)
                add_point(figure, curve, i);
    }
}

/* More bands than MOST_BANDS would hide the curves; the recovery timeline shows them all. */
static void add_bands(Figure *figure, const Plot *plot)
{
    for (int i = 0; i < plot->n_bands && plot->n_bands <= MOST_BANDS; i++) {
        const Band *band = &plot->bands[i];
        figure_add(figure,
                   "set object rect from %.9g, graph 0 to %.9g, graph 1 behind fc '" COLOUR_FAULT
                   "' fs transparent solid %g noborder\n"
                   "set arrow from %.9g, graph 0 to %.9g, graph 1 nohead lw 0.7 lc '" COLOUR_FAULT "'\n",
                   band->from, band->to, plot->n_bands <= MOST_LABELLED_BANDS ? 0.1 : 0.03, band->from,
                   band->from);
        if (plot->n_bands <= MOST_LABELLED_BANDS)
            figure_add(figure, "set label %s at %.9g, graph 1 %s offset 0, %.1f tc '" COLOUR_FAULT "'\n",
                       figure_quote(band->label).text, band->from,
                       band->from > 0.85 * plot->x_max ? "right" : "left", 0.6 + i % 2 * 0.9);
    }
}

static void add_curve(Figure *figure, const Plot *plot, int index)
{
    const Curve *curve = &plot->curves[index];
    bool is_reference = curve->colour == CURVE_REFERENCE;
    const char *colour = is_reference ? COLOUR_GREY : colours[curve->colour % G_N_ELEMENTS(colours)];
    const char *style = plot->is_rate                              ? "fsteps"
                        : curve->points->len <= MOST_MARKED_POINTS ? "linespoints pt 7 ps 0.6"
                                                                   : "lines";
    figure_add(figure, "%s $curve%d using 1:2 with %s lw %g dt %d lc '%s' title %s", index ? "," : "plot",
               index, style, is_reference ? 2.5 : 1.5, curve->dash + 1, colour,
               figure_quote(curve->title).text);
    if (points_count_finite(curve->lows))
        figure_add(figure, ", $curve%d using 1:2:3:4 with yerrorbars pt 7 ps 0.6 lc '%s' notitle", index,
                   colour);
}

void plot_draw(const Plot *plot, Figure *figure)
{
    figure_add(figure,
               "set pointintervalbox 0; set grid ytics lc '#dddddd' dt solid; set lmargin 12; set rmargin 4; "
               "set tmargin %g\n"
               "set xlabel %s; set ylabel %s; set xrange [%.9g:%.9g]; set yrange [%s:*]\n%s%s",
               plot->n_bands ? 2.5 : 1, figure_quote(plot->x_label).text, figure_quote(plot->y_label).text,
               plot->x_min, plot->x_max, plot->is_rate ? "0" : "*", plot->is_log_x ? "set logscale x\n" : "",
               plot->is_log_y   ? "set logscale y\n"
               : plot->is_log_x ? ""
                                : "set offsets 0, 0, graph 0.04, 0\n");
    add_bands(figure, plot);
    for (int i = 0; i < plot->n_curves; i++) {
        figure_add(figure, "$curve%d << END\n", i);
        add_points(figure, &plot->curves[i], plot->is_log_x ? 0 : (plot->x_max - plot->x_min) / MOST_BUCKETS);
        figure_add(figure, "END\n");
    }
    for (int i = 0; i < plot->n_curves; i++)
        add_curve(figure, plot, i);
    figure_add(figure, "\n");
}
