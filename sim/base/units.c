#include "sim/base/units.h"

#include "sim/base/error.h"

#include <math.h>
#include <string.h>

/* A multiplier and a divisor are exact where their quotient is not, so that 15ms equals 0.015. */
typedef struct {
    const char *name;
    double times, over;
    bool is_alias; /* read, never written */
} Unit;

typedef struct {
    const Unit *units; /* largest first */
    const char *base;
    const char *examples;
} Scale;

static const Unit time_units[] = {
    {"d", 86400, 1},
    {"h", 3600, 1},
    {"min", 60, 1},
    {"s", 1, 1},
    {"ms", 1, 1e3},
    {"us", 1, 1e6},
    {"µs", 1, 1e6, true},
    {"μs", 1, 1e6, true},
    {"ns", 1, 1e9},
    {"ps", 1, 1e12},
    {0},
};

static const Unit byte_units[] = {
    {"TiB", 0x1p40, 1},
    {"TB", 1e12, 1},
    {"GiB", 0x1p30, 1},
    {"GB", 1e9, 1},
    {"MiB", 0x1p20, 1},
    {"MB", 1e6, 1},
    {"KiB", 1024, 1},
    {"kB", 1e3, 1},
    {"KB", 1e3, 1, true},
    {"B", 1, 1},
    {0},
};

static const Unit rate_units[] = {
    {"TB/s", 1e12, 1},
    {"GB/s", 1e9, 1},
    {"MB/s", 1e6, 1},
    {"kB/s", 1e3, 1},
    {"B/s", 1, 1},
    {"KB/s", 1e3, 1, true},
    {"TiB/s", 0x1p40, 1, true},
    {"GiB/s", 0x1p30, 1, true},
    {"MiB/s", 0x1p20, 1, true},
    {"KiB/s", 1024, 1, true},
    {"Tb/s", 1e12, 8, true},
    {"Gb/s", 1e9, 8, true},
    {"Mb/s", 1e6, 8, true},
    {"kb/s", 1e3, 8, true},
    {"Gbps", 1e9, 8, true},
    {"Mbps", 1e6, 8, true},
    {0},
};

static const Scale scales[] = {
    [QUANTITY_TIME] = {time_units, "s", "ns, us, ms, s, min, h or d"},
    [QUANTITY_BYTES] = {byte_units, "B", "B, KiB, MiB, GiB, kB, MB or GB"},
    [QUANTITY_RATE] = {rate_units, "B/s", "Gb/s, Mb/s, GB/s, MB/s or GiB/s"},
};

static double to_base(const Unit *unit, double amount)
{
    return amount * unit->times / unit->over;
}

static double from_base(const Unit *unit, double value)
{
    return value * unit->over / unit->times;
}

bool quantity_parse(Quantity quantity, const char *text, double *out, GError **error)
{
    const Scale *scale = &scales[quantity];
    char *rest;
    double amount = g_ascii_strtod(text, &rest);
    if (rest == text || !isfinite(amount))
        return error_bad_input(error, "'%s' is not a number with a unit (%s)", text, scale->examples);
    if (*rest == ',')
        return error_bad_input(error, "'%s' holds a comma; write one number, with a decimal point", text);
    g_autofree char *name = g_strstrip(g_strdup(rest));
    if (!*name && amount != 0)
        return error_bad_input(error, "'%s' needs a unit (%s); did you mean '%s%s'?", text, scale->examples,
                               text, quantity == QUANTITY_RATE ? "Gb/s" : scale->base);
    for (const Unit *unit = scale->units; unit->name; unit++) {
        if (*name && strcmp(unit->name, name) != 0)
            continue;
        *out = to_base(unit, amount);
        return isfinite(*out) || error_bad_input(error, "'%s' is too large", text);
    }
    return error_bad_input(error, "unknown unit '%s' in '%s'; use %s", name, text, scale->examples);
}

char *quantity_format(Quantity quantity, double value)
{
    char *shortest = g_strconcat(number_format(value).text, scales[quantity].base, NULL);
    size_t fewest_digits = strlen(number_format(value).text) + (fabs(value) < 1);
    for (const Unit *unit = scales[quantity].units; unit->name; unit++) {
        NumberText amount = number_format_digits(from_base(unit, value), 12);
        double read = g_ascii_strtod(amount.text, NULL);
        /* Nobody writes 90s as 1.5min. */
        bool is_natural =
            fabs(read) >= 1 && (quantity != QUANTITY_TIME || unit->times == 1 || read == floor(read));
        if (unit->is_alias || !is_natural || to_base(unit, read) != value ||
            strlen(amount.text) >= fewest_digits)
            continue;
        g_free(shortest);
        shortest = g_strconcat(amount.text, unit->name, NULL);
        fewest_digits = strlen(amount.text);
    }
    return shortest;
}

char *quantity_describe(Quantity quantity, double value)
{
    for (const Unit *unit = scales[quantity].units; unit->name; unit++) {
        double amount = from_base(unit, value);
        double least = quantity == QUANTITY_TIME && unit->times > 1 ? 3 : 0.9995;
        if (!unit->is_alias && fabs(amount) >= least)
            return g_strjoin(" ", number_format_digits(amount, fabs(amount) >= 999.5 ? 4 : 3).text,
                             unit->name, NULL);
    }
    return g_strjoin(" ", number_format_digits(value, 3).text, scales[quantity].base, NULL);
}

bool number_parse(const char *text, double *out)
{
    char *rest;
    *out = g_ascii_strtod(text, &rest);
    return rest != text && !*rest;
}

NumberText number_format_digits(double value, int significant_digits)
{
    NumberText made;
    char format[16];
    g_snprintf(format, sizeof format, "%%.%dg", significant_digits);
    g_ascii_formatd(made.text, sizeof made.text, format, isnan(value) ? NAN : value);
    return made;
}

NumberText number_format(double value)
{
    for (int digits = 15;; digits++) {
        NumberText made = number_format_digits(value, digits);
        if (digits == 17 || g_ascii_strtod(made.text, NULL) == value)
            return made;
    }
}
