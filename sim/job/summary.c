#include "sim/job/summary.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/job/folder.h"

#include <math.h>

#define FILE_NAME "summary.json"

enum { FORMAT = 1 };

json_t *summary_new(void)
{
    static const char *const keys[] = {"verdict",  "time_s",          "baseline_time_s", "slowdown",
                                       "attempts", "steps",           "lost_steps",      "availability",
                                       "goodput",  "recovery_time_s", "metrics",         "baseline_metrics"};
    json_t *summary = json_pack("{si}", "format", FORMAT);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set_new(summary, keys[i], json_null());
    json_object_set_new(summary, "warnings", json_array());
    summary_set_string(summary, "version", FAULTLINE_VERSION);
    return summary;
}

json_t *summary_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
    json_error_t failure;
    g_autoptr(json_t) summary = json_load_file(path, 0, &failure);
    if (summary_figure(summary, "format") == FORMAT)
        return g_steal_pointer(&summary);
    if (summary)
        error_bad_input(error, "%s is not a summary of format %d", path, FORMAT);
    else if (json_error_code(&failure) == json_error_cannot_open_file)
        error_bad_input(error, "%s holds no run: it has no readable " FILE_NAME, folder);
    else
        error_bad_input(error, "%s:%d:%d: %s", path, failure.line, failure.column, failure.text);
    return NULL;
}

bool summary_write(const char *folder, const json_t *summary, GError **error)
{
    return summary_write_as(folder, FILE_NAME, summary, error);
}

bool summary_write_as(const char *folder, const char *name, const json_t *summary, GError **error)
{
    char *json = json_dumps(summary, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    free(json);
    return folder_write(folder, name, text, error);
}

static json_t *number_new(double value)
{
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value) : json_real(value);
}

void summary_set_figure(json_t *summary, const char *key, double value)
{
    json_object_set_new(summary, key, isfinite(value) ? number_new(value) : json_null());
}

double summary_figure(const json_t *summary, const char *key)
{
    const json_t *value = json_object_get(summary, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static json_t *string_new(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void summary_set_string(json_t *summary, const char *key, const char *text)
{
    json_object_set_new(summary, key, string_new(text));
}

const char *summary_string(const json_t *summary, const char *key)
{
    const char *text = json_string_value(json_object_get(summary, key));
    return text ? text : "";
}

json_t *summary_metric_new(double value)
{
    return isfinite(value) ? number_new(value) : json_string(number_format(value).text);
}

double summary_metric_value(const json_t *metric)
{
    if (json_is_string(metric))
        return g_ascii_strtod(json_string_value(metric), NULL);
    return json_is_number(metric) ? json_number_value(metric) : NAN;
}

void summary_warn(json_t *summary, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(summary, "warnings"), string_new(text));
}

bool summary_is_finished(const json_t *summary)
{
    return g_str_equal(summary_string(summary, "ending"), "finished");
}
