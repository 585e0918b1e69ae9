#include "sim/base/param.h"

#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>
#include <string.h>

/* A field of a config struct, seen through its parameter's type. */
static void *field_of(const Param *param, const void *config)
{
    return (char *)config + param->offset;
}

static bool is_quantity(const Param *param)
{
    return param->type == PARAM_TIME || param->type == PARAM_BYTES || param->type == PARAM_RATE;
}

static Quantity quantity_of(const Param *param)
{
    return param->type == PARAM_TIME    ? QUANTITY_TIME
           : param->type == PARAM_BYTES ? QUANTITY_BYTES
                                        : QUANTITY_RATE;
}

static void unset(const Param *param, void *field)
{
    switch (param->type) {
    case PARAM_FLAG:
        *(bool *)field = false;
        break;
    case PARAM_INT:
    case PARAM_CHOICE:
        *(int *)field = PARAM_UNSET;
        break;
    case PARAM_TEXT:
    case PARAM_PATH:
        *(char **)field = NULL;
        break;
    case PARAM_LIST:
    case PARAM_MAP:
        *(GStrv *)field = NULL;
        break;
    default:
        *(double *)field = NAN;
    }
}

static void clear(const Param *param, void *field)
{
    if (param->type == PARAM_TEXT || param->type == PARAM_PATH)
        g_free(*(char **)field);
    else if (param->type == PARAM_LIST || param->type == PARAM_MAP)
        g_strfreev(*(GStrv *)field);
    unset(param, field);
}

void params_init(const Param *params, void *config)
{
    for (const Param *param = params; param && param->key; param++) {
        unset(param, field_of(param, config));
        GError *error = NULL;
        if (param->fallback && !param_set(param, config, param->fallback, &error))
            g_error("the default of '%s' is invalid: %s", param->key, error->message);
    }
}

void params_clear(const Param *params, void *config)
{
    for (const Param *param = params; param && param->key; param++)
        clear(param, field_of(param, config));
}

const Param *params_find(const Param *params, const char *key)
{
    for (const Param *param = params; param && param->key; param++)
        if (strcmp(param->key, key) == 0)
            return param;
    return NULL;
}

static char *format_number(const Param *param, double value)
{
    return is_quantity(param) ? quantity_format(quantity_of(param), value)
                              : g_strdup(number_format(value).text);
}

static bool check_range(const Param *param, const char *text, double value, GError **error)
{
    double max = param->max != 0 ? param->max : param->type == PARAM_INT ? INT_MAX : G_MAXDOUBLE;
    if (value >= param->min && value <= max)
        return true;
    bool is_low = value < param->min;
    g_autofree char *bound = format_number(param, is_low ? param->min : max);
    return error_bad_input(error, "'%s' is out of range; it must be at %s %s", text,
                           is_low ? "least" : "most", bound);
}

static bool parse_number(const Param *param, const char *text, double *value, GError **error)
{
    if (is_quantity(param))
        return quantity_parse(quantity_of(param), text, value, error);
    if (!number_parse(text, value) || !isfinite(*value))
        return error_bad_input(error, "'%s' is not a plain number%s", text,
                               strchr(text, ',') ? "; write it without a comma" : "");
    if (param->type == PARAM_INT && *value != floor(*value))
        return error_bad_input(error, "'%s' is not a whole number", text);
    return true;
}

static bool set_number(const Param *param, void *field, const char *text, GError **error)
{
    double value;
    if (!parse_number(param, text, &value, error) || !check_range(param, text, value, error))
        return false;
    if (param->type == PARAM_INT)
        *(int *)field = (int)value;
    else
        *(double *)field = value;
    return true;
}

static int index_among(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

static bool set_flag(bool *field, const char *text, GError **error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    int index = index_among(words, text);
    if (index < 0)
        return error_bad_input(error, "'%s' is neither true nor false", text);
    *field = index % 2;
    return true;
}

static bool set_choice(const Param *param, int *field, const char *text, GError **error)
{
    int index = index_among(param->choices, text);
    if (index < 0)
        return error_unknown(error, param->key, text, param->choices);
    *field = index;
    return true;
}

/* "a,b,c" for a list; "key=a,other=b" for a map. */
static bool set_items(const Param *param, GStrv *field, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_autoptr(GStrvBuilder) built = g_strv_builder_new();
    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(*item, "=", param->type == PARAM_MAP ? 2 : 1);
        if (param->type == PARAM_MAP && g_strv_length(parts) != 2)
            return error_bad_input(error, "'%s' is not of the form name=value", *item);
        for (char **part = parts; *part; part++)
            g_strv_builder_add(built, g_strstrip(*part));
    }
    g_strfreev(*field);
    *field = g_strv_builder_end(built);
    return true;
}

bool param_set(const Param *param, void *config, const char *text, GError **error)
{
    void *field = field_of(param, config);
    switch (param->type) {
    case PARAM_FLAG:
        return set_flag(field, text, error);
    case PARAM_CHOICE:
        return set_choice(param, field, text, error);
    case PARAM_TEXT:
    case PARAM_PATH: {
        char *copy = param->type == PARAM_PATH ? g_canonicalize_filename(text, NULL) : g_strdup(text);
        clear(param, field);
        *(char **)field = copy;
        return true;
    }
    case PARAM_LIST:
    case PARAM_MAP:
        return set_items(param, field, text, error);
    default:
        return set_number(param, field, text, error);
    }
}

bool param_is_set(const Param *param, const void *config)
{
    const void *field = field_of(param, config);
    switch (param->type) {
    case PARAM_FLAG:
        return *(const bool *)field;
    case PARAM_INT:
    case PARAM_CHOICE:
        return *(const int *)field != PARAM_UNSET;
    case PARAM_TEXT:
    case PARAM_PATH:
        return *(char *const *)field != NULL;
    case PARAM_LIST:
    case PARAM_MAP:
        return *(const GStrv *)field != NULL;
    default:
        return !isnan(*(const double *)field);
    }
}

static char *format_items(const Param *param, GStrv items)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; items[i]; i++) {
        if (i > 0)
            g_string_append_c(text, param->type == PARAM_MAP && i % 2 ? '=' : ',');
        g_string_append(text, items[i]);
    }
    return g_string_free(text, FALSE);
}

char *param_format(const Param *param, const void *config)
{
    const void *field = field_of(param, config);
    if (param->type == PARAM_FLAG)
        return g_strdup(*(const bool *)field ? "true" : "false");
    if (!param_is_set(param, config))
        return g_strdup("");
    switch (param->type) {
    case PARAM_INT:
        return g_strdup_printf("%d", *(const int *)field);
    case PARAM_CHOICE:
        return g_strdup(param->choices[*(const int *)field]);
    case PARAM_TEXT:
    case PARAM_PATH:
        return g_strdup(*(char *const *)field);
    case PARAM_LIST:
    case PARAM_MAP:
        return format_items(param, *(const GStrv *)field);
    default:
        return format_number(param, *(const double *)field);
    }
}
