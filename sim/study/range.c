#include "sim/study/range.h"

#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>

enum { DIGITS = 4, LOGARITHMIC_FROM = 10 };

typedef union {
    int whole;
    double real;
} Number;

static bool parse_end(const Param *param, const char *text, double *value, GError **error)
{
    Param alone = *param;
    alone.offset = 0;
    Number number;
    if (!param_set(&alone, &number, text, error))
        return false;
    *value = param->type == PARAM_INT ? number.whole : number.real;
    return true;
}

bool range_parse(const Param *param, const char *text, Range *out, GError **error)
{
    ParamType type = out->type = param->type;
    if (type != PARAM_INT && type != PARAM_REAL && type != PARAM_TIME && type != PARAM_BYTES &&
        type != PARAM_RATE)
        return error_bad_input(error, "'%s' is no number, so it takes no range; list its values as a|b|c",
                               param->key);
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    return parse_end(param, ends[0], &out->from, error) && parse_end(param, ends[1], &out->to, error);
}

static double interpolate(const Range *range, double share)
{
    double low = fmin(range->from, range->to), high = fmax(range->from, range->to);
    if (share <= 0 || share >= 1)
        return share <= 0 ? range->from : range->to;
    if (range->from > range->to)
        share = 1 - share;
    if (range->type == PARAM_INT)
        return floor(low + share * (high - low + 1));
    double value =
        low > 0 && high >= LOGARITHMIC_FROM * low ? low * pow(high / low, share) : low + share * (high - low);
    double rounded = g_ascii_strtod(number_format_digits(value, DIGITS).text, NULL);
    return CLAMP(rounded, low, high);
}

char *range_at(const Range *range, double share)
{
    double value = interpolate(range, share);
    Number number = range->type == PARAM_INT ? (Number){.whole = (int)value} : (Number){.real = value};
    return param_format(&(Param){.type = range->type}, &number);
}
