#include "sim/report/figure.h"

#include "sim/base/error.h"
#include "sim/report/gnuplot.h"

#include <errno.h>
#include <string.h>

enum { LONGEST_LABEL = 48, ROW_HEIGHT_PX = 24, MARGINS_PX = 125, MOST_LABELLED_ROWS = 50, PNG_SCALE = 2 };
#define PDF_PX_PER_INCH 140.0

static const char house_style[] =
    "reset\nset encoding utf8; set border 3 lc '#555555'; set tics nomirror out\n"
    "set key below horizontal Left reverse samplen 2 width 1 height 0.6\n";

Figure *figure_new(const char *name)
{
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){g_strdup(name), FIGURE_HEIGHT_PX, g_string_new(house_style)};
    return figure;
}

void figure_free(Figure *figure)
{
    g_free(figure->name);
    g_string_free(figure->script, TRUE);
    g_free(figure);
}

void figure_add(Figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->script, format, arguments);
    va_end(arguments);
}

Quoted figure_quote(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    long excess = g_utf8_strlen(valid, -1) - LONGEST_LABEL;
    Quoted quoted = {"'"};
    /* Long paths and keys differ at their ends. */
    char *end = g_stpcpy(quoted.text + 1, excess > 0 ? "..." : "");
    for (const char *at = g_utf8_offset_to_pointer(valid, MAX(0, excess)); *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_harmless = g_unichar_isalnum(letter) || strchr(" _-.,:/()[]=+*#", *at);
        end += g_unichar_to_utf8(is_harmless ? letter : '?', end);
    }
    *end = '\'';
    return quoted;
}

void figure_set_tics(Figure *figure, char axis, const GPtrArray *labels, const double *places, int most)
{
    figure_add(figure, "set %ctics (", axis);
    for (guint i = 0; i < labels->len; i += (labels->len + most - 1) / most)
        figure_add(figure, "%s%s %.9g", i ? ", " : "", figure_quote(labels->pdata[i]).text,
                   places ? places[i] : i);
    figure_add(figure, ")\n");
}

void figure_set_rows(Figure *figure, const GPtrArray *labels)
{
    figure->height_px = MARGINS_PX + ROW_HEIGHT_PX * (int)MIN(labels->len, MOST_LABELLED_ROWS);
    figure_add(figure, "set yrange [%g:-0.5]\n", labels->len - 0.5);
    figure_set_tics(figure, 'y', labels, NULL, MOST_LABELLED_ROWS);
}

static void set_svg(GString *script, int height_px)
{
    g_string_append_printf(script, "set terminal svg size %d,%d dynamic noenhanced font 'sans-serif,13'\n",
                           FIGURE_WIDTH_PX, height_px);
}

static void set_pdf(GString *script, int height_px)
{
    g_string_append_printf(script, "set terminal pdfcairo size %g,%g noenhanced font 'sans,10'\n",
                           FIGURE_WIDTH_PX / PDF_PX_PER_INCH, height_px / PDF_PX_PER_INCH);
}

static void set_png(GString *script, int height_px)
{
    g_string_append_printf(
        script,
        "set terminal pngcairo size %d,%d noenhanced font 'sans,10' fontscale %d lw %d pointscale %d\n",
        PNG_SCALE * FIGURE_WIDTH_PX, PNG_SCALE * height_px, PNG_SCALE, PNG_SCALE, PNG_SCALE);
}

GStrv figures_draw(const GPtrArray *figures, GError **error)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < figures->len; i++) {
        const Figure *figure = figures->pdata[i];
        set_svg(script, figure->height_px);
        g_string_append(script, figure->script->str);
    }
    g_autofree char *output = gnuplot_run(script->str, NULL, error);
    g_auto(GStrv) pictures = g_new0(char *, figures->len + 1);
    const char *end = output;
    for (guint i = 0; end && i < figures->len; i++) {
        const char *start = strstr(end, "<svg");
        end = start ? strstr(start, "</svg>") : NULL;
        if (end)
            pictures[i] = g_strndup(start, end + strlen("</svg>") - start);
    }
    if (output && !end)
        error_simulator(error, "gnuplot left out a figure");
    return end ? g_steal_pointer(&pictures) : NULL;
}

bool figures_save(const GPtrArray *figures, const char *const *formats, const char *folder, GError **error)
{
    static const char *const known[] = {"pdf", "svg", "png", NULL};
    static void (*const set_terminal[])(GString *, int) = {set_pdf, set_svg, set_png};
    g_autoptr(GString) script = g_string_new(NULL);
    for (; *formats; formats++) {
        int format = 0;
        while (known[format] && !g_str_equal(known[format], *formats))
            format++;
        if (!known[format])
            return error_unknown(error, "format", *formats, known);
        for (guint i = 0; i < figures->len; i++) {
            const Figure *figure = figures->pdata[i];
            set_terminal[format](script, figure->height_px);
            g_string_append_printf(script, "set output '%s.%s'\n%sunset output\n", figure->name, *formats,
                                   figure->script->str);
        }
    }
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_bad_input(error, "cannot write in %s: %s", folder, g_strerror(errno));
    g_autofree char *output = gnuplot_run(script->str, folder, error);
    return output != NULL;
}
