/* The frames as colours on the map: all of them behind a slider, or one as a figure. */
#pragma once

#include "sim/report/fabric/frames.h"

enum { N_SHADES = 9 }; /* 0 is idle */

/* A shade, or from N_SHADES on a trouble. */
typedef struct {
    const char *colour;
    double width;
    bool is_dashed;
    const char *name; /* of a trouble */
} Look;

enum { N_LOOKS = N_SHADES + TROUBLE_COUNT - 1 };
extern const Look looks[N_LOOKS];

typedef struct {
    const Platform *platform;
    const FabricMap *map;
    const GArray *frames;
    guint first_shown;
    double darkest_bytes_per_s;
    bool is_partial; /* some frame is */
} Picture;

/* An index into `looks`. */
int picture_look(const Picture *picture, guint frame, guint line);

double picture_line_width(const Picture *picture, int look);

/* Its entry in the key, or NULL if it has none. The caller frees it. */
char *picture_describe_look(const Picture *picture, int look);

void picture_add_slider(const Picture *picture, Page *page);
