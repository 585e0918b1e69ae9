#include "sim/report/boxes.h"

void boxes_open_layer(Figure *figure, GString *layers, const char *title, const char *colour)
{
    size_t id = layers->len;
    figure_add(figure, "$layer%zu << END\n", id);
    g_string_append_printf(layers, "%s $layer%zu using 1:3:1:2:3:4 with boxxyerror fc '%s' title %s",
                           id ? "," : "plot", id, colour, figure_quote(title ? title : "").text);
}

void boxes_add(Figure *figure, Box box)
{
    figure_add(figure, "%.9g %.9g %.9g %.9g\n", box.left, box.right, box.bottom, box.top);
}

void boxes_close_layer(Figure *figure)
{
    figure_add(figure, "END\n");
}

void boxes_draw(Figure *figure, const GString *layers, const char *x_label, double x_min, double x_max)
{
    figure_add(figure,
               "set style fill solid noborder; set rmargin 4; set xlabel %s; set xrange [%.9g:%.9g]\n%s\n",
               figure_quote(x_label).text, x_min, x_max, layers->str);
}
