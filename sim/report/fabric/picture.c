#include "sim/report/fabric/picture.h"

#include "sim/base/units.h"

#include <math.h>

const Look looks[N_LOOKS] = {{"#d4d4d4", 0.8},
                             {"#c6dbef", 1},
                             {"#9ecae1", 1.2},
                             {"#6baed6", 1.5},
                             {"#4292c6", 1.8},
                             {"#2171b5", 2.1},
                             {"#08519c", 2.4},
                             {"#08306b", 2.7},
                             {"#041638", 3},
                             {COLOUR_ORANGE, 3.5, false, "narrowed"},
                             {"#c2188b", 3.5, false, "errors"},
                             {COLOUR_FAULT, 3.5, true, "down"}};

int picture_look(const Picture *picture, guint frame, guint line)
{
    const Frame *shown = &g_array_index(picture->frames, Frame, frame);
    Cell cell = shown->cells[line];
    if (cell.trouble)
        return N_SHADES + (int)cell.trouble - 1;
    double share = cell.bytes / (shown->to_s - shown->from_s) / picture->darkest_bytes_per_s;
    return cell.bytes > 0 ? (int)CLAMP(round(share * (N_SHADES - 1)), 1, N_SHADES - 1) : 0;
}

char *picture_describe_look(const Picture *picture, int look)
{
    if (look >= N_SHADES || look == 0)
        return g_strdup(look ? looks[look].name : picture->is_partial ? "not recorded" : "idle");
    if (look != (N_SHADES - 1) / 2 && look != N_SHADES - 1)
        return NULL;
    g_autofree char *rate =
        quantity_describe(QUANTITY_RATE, picture->darkest_bytes_per_s * look / (N_SHADES - 1));
    return g_strconcat(rate, look == N_SHADES - 1 ? " or more" : "", NULL);
}

double picture_line_width(const Picture *picture, int look)
{
    enum { MOST_THICK_LINES = 200 };
    return looks[look].width * (picture->map->lines->len > MOST_THICK_LINES && look < N_SHADES ? 0.35 : 1);
}
