#include "sim/base/link_rate.h"

#include <glib.h>
#include <stdlib.h>

const char *const generation_names[] = {"SDR", "DDR", "QDR", "FDR10", "FDR",
                                        "EDR", "HDR", "NDR", "XDR",   NULL};

double generation_lane_bytes_per_s(Generation generation)
{
    static const double gigabits_per_s[GENERATION_COUNT] = {2, 4, 8, 10, 14.0625 * 64 / 66, 25, 50, 100, 200};
    return gigabits_per_s[generation] * 1e9 / 8;
}

bool link_rate_parse(const char *text, int *lanes, Generation *generation)
{
    if (g_ascii_isdigit(*text)) {
        char *end;
        long width = strtol(text, &end, 10);
        if (g_ascii_tolower(*end) != 'x' ||
            (width != 1 && width != 2 && width != 4 && width != 8 && width != 12))
            return false;
        *lanes = (int)width;
        for (text = end + 1; *text == ' ';)
            text++;
        if (!*text)
            return true;
    }
    for (int i = 0; i < GENERATION_COUNT; i++) {
        if (g_ascii_strcasecmp(text, generation_names[i]) == 0) {
            *generation = (Generation)i;
            return true;
        }
    }
    return false;
}
