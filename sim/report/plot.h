/* Line plots, drawn by gnuplot. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A `y` that is not finite breaks the line. */
typedef struct {
    double x, y;
} Point;

typedef struct {
    const char *title;
    const GArray *points; /* of Point, in order of x */
    bool is_reference;    /* drawn in grey */
} Curve;

/* A stretch of x to mark. */
typedef struct {
    const char *label;
    double from, to;
} Band;

typedef struct {
    const char *x_label, *y_label;
    double x_max;
    bool is_rate; /* each y holds from the x before; the axis starts at 0 */
    const Curve *curves;
    int n_curves;
    const Band *bands;
    int n_bands;
} Plot;

/* An <svg> element, which the caller frees. */
char *plot_svg(const Plot *plot, GError **error);
