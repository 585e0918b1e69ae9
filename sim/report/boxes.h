/* Rectangles in coloured layers, of which bar charts and timelines are made. */
#pragma once

#include "sim/report/figure.h"

typedef struct {
    double left, right, bottom, top;
} Box;

/* Starts a layer; a NULL `title` keeps it out of the key. `layers` starts empty, and is the caller's. */
void boxes_open_layer(Figure *figure, GString *layers, const char *title, const char *colour);
void boxes_add(Figure *figure, Box box);
void boxes_close_layer(Figure *figure);

void boxes_draw(Figure *figure, const GString *layers, const char *x_label, double x_min, double x_max);
