/* Line plots. */
#pragma once

#include "sim/report/figure.h"

/* A `y` that is not finite breaks the line. */
typedef struct {
    double x, y;
} Point;

GArray *points_new(void);
void points_add(GArray *points, double x, double y);

/* `points` may be NULL. */
int points_count_finite(const GArray *points);

typedef struct {
    const char *title;
    const GArray *points;       /* of Point; between breaks, in order of x */
    int colour;                 /* from 0, or CURVE_REFERENCE for grey */
    int dash;                   /* 0 for a solid line */
    const GArray *lows, *highs; /* the ends of an interval at each point; may be NULL */
} Curve;

enum { CURVE_REFERENCE = -1 };

/* A stretch of x to mark. */
typedef struct {
    const char *label;
    double from, to;
} Band;

typedef struct {
    const char *x_label, *y_label;
    double x_min, x_max;
    bool is_rate; /* each y holds from the x before; the axis starts at 0 */
    bool is_log_x, is_log_y;
    const Curve *curves;
    int n_curves;
    const Band *bands;
    int n_bands;
} Plot;

void plot_draw(const Plot *plot, Figure *figure);
