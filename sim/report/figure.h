/* A figure is a gnuplot script without a terminal, so that the page and the saved files show the same. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Okabe and Ito's colours, which readers with colour blindness can tell apart. */
#define COLOUR_BLUE "#0072b2"
#define COLOUR_GREEN "#009e73"
#define COLOUR_PINK "#cc79a7"
#define COLOUR_ORANGE "#e69f00"
#define COLOUR_SKY "#56b4e9"
#define COLOUR_FAULT "#d55e00"
#define COLOUR_GREY "#b0b0b0"

enum { FIGURE_WIDTH_PX = 900, FIGURE_HEIGHT_PX = 340 };

typedef struct {
    char *name; /* of its files */
    int height_px;
    GString *script;
} Figure;

Figure *figure_new(const char *name);
void figure_free(Figure *figure);

void figure_add(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    char text[256];
} Quoted;

/* The only way for users' text into a script, where gnuplot would run backticks and expand macros. */
Quoted figure_quote(const char *text);

/* Labels the axis 'x' or 'y' with at most `most` of `labels`, at `places` or, if that is NULL, at 0, 1, ...
 */
void figure_set_tics(Figure *figure, char axis, const GPtrArray *labels, const double *places, int most);

/* One row for each label, the first on top, and a height to suit. */
void figure_set_rows(Figure *figure, const GPtrArray *labels);

/* An <svg> element for each Figure, all from one gnuplot process. */
GStrv figures_draw(const GPtrArray *figures, GError **error);

/* Writes NAME.FORMAT in `folder`, for each figure and each of `formats`: pdf, svg or png. */
bool figures_save(const GPtrArray *figures, const char *const *formats, const char *folder, GError **error);
