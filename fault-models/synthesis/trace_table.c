/* A user's CSV file of faults, one a row. A run's own faults.csv has each whole in its column `fault`. */
#include "fault-models/keys.h"
#include "fault-models/synthesis/trace.h"
#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>

typedef struct {
    const PartNames *names;
    GPtrArray *out;
    GStrv columns;
    char **fields;
    int n_fields;
} Table;

static const char *field(const Table *table, const char *column)
{
    for (int i = 0; i < table->n_fields; i++)
        if (g_str_equal(table->columns[i], column))
            return table->fields[i];
    return "";
}

static bool read_header(Table *table, char **fields, GError **error)
{
    table->columns = g_strdupv(fields);
    for (char **column = table->columns; *column; column++)
        for (char *letter = *column; *letter; letter++)
            *letter = g_ascii_tolower(*letter);
    const char *const *columns = (const char *const *)table->columns;
    /* Taken for a note, such a column would make every fault stay. */
    for (const char *const *column = columns; *column; column++)
        if (!g_strv_contains(columns, "end_s") && !g_strv_contains(columns, "for") &&
            g_regex_match_simple("^(end|stop|dur|length|for_)", *column, 0, 0))
            return error_bad_input(
                error, "'%s' is not read; give ends as end_s, or lengths with units as 'for'", *column);
    if (g_strv_contains(columns, "kind") &&
        (g_strv_contains(columns, "start_s") || g_strv_contains(columns, "at")))
        return true;
    if (g_strv_contains(columns, "add"))
        return error_bad_input(error, "this has no header; for a trace of spot instances, add format=bamboo");
    return error_bad_input(
        error, "the first row must name the columns, between commas and in UTF-8: start_s,end_s,kind,target");
}

static bool read_seconds(const Table *table, const char *column, double *out, GError **error)
{
    const char *text = field(table, column);
    return !*text || (number_parse(text, out) && isfinite(*out) && *out >= 0) ||
           error_bad_input(error, "%s: '%s' is not a number of seconds, such as 12.5", column, text);
}

static bool read_times(const Table *table, FaultSpec *spec, GError **error)
{
    double end_s = NAN;
    if (!*field(table, "start_s") && !*field(table, "at"))
        return error_bad_input(error, "the row has no start time");
    if (!read_seconds(table, "start_s", &spec->at_s, error) || !read_seconds(table, "end_s", &end_s, error))
        return false;
    if (end_s < spec->at_s)
        return error_bad_input(error, "the fault ends before it starts");
    if (end_s > spec->at_s || (end_s == spec->at_s && spec->model->end))
        spec->for_s = end_s - spec->at_s;
    return true;
}

/* The first kind of part that the model takes and that has this name. */
static bool read_target(const Table *table, FaultSpec *spec, GError **error)
{
    static const PartKind kinds[] = {PART_NODE, PART_SWITCH, PART_RANK, PART_HCA, PART_LINK};
    const char *name = field(table, "target");
    if (!*name || g_str_equal(name, "fabric") || fault_spec_target_kind(spec) != PART_FABRIC)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!(spec->model->targets & TARGET(kinds[i])))
            continue;
        if (kinds[i] == PART_RANK ? g_str_has_prefix(name, "rank") || g_ascii_isdigit(*name)
                                  : table->names->find(table->names->self, kinds[i], name, &(Part){0}, NULL))
            return fault_spec_set(spec, fault_target_key(kinds[i]), name, error);
    }
    return error_bad_input(error, "the platform has no part '%s' that %s can strike", name,
                           spec->model->name);
}

/* Columns that are no key of the row's kind are the user's notes. */
static bool read_keys(const Table *table, FaultSpec *spec, GError **error)
{
    for (int i = 0; i < table->n_fields; i++)
        if (*table->fields[i] && fault_spec_find_key(spec, table->columns[i]) &&
            !fault_spec_set(spec, table->columns[i], table->fields[i], error))
            return false;
    for (const Param *param = spec->model->params; param && param->key; param++)
        if (param->required && !param_is_set(param, spec->config))
            return error_bad_input(error, "%s needs a column '%s'", spec->model->name, param->key);
    return true;
}

static bool read_row(char **fields, int n_fields, int line G_GNUC_UNUSED, void *data, GError **error)
{
    Table *table = data;
    g_autofree char *joined = g_strjoinv("", fields);
    if (!*joined || g_str_has_prefix(fields[0], "# "))
        return true;
    if (!table->columns)
        return read_header(table, fields, error);
    if (n_fields > (int)g_strv_length(table->columns))
        return error_bad_input(error, "the row has more fields than the header; is there a decimal comma?");
    table->fields = fields;
    table->n_fields = n_fields;
    const char *keys = field(table, "fault");
    FaultSpec *spec = *keys ? fault_spec_parse(keys, error) : fault_spec_new(field(table, "kind"), error);
    if (!spec)
        return false;
    g_ptr_array_add(table->out, spec);
    if (spec->model->expand)
        return error_bad_input(error, "a trace cannot hold a %s", spec->model->name);
    return read_keys(table, spec, error) &&
           (*keys || (read_times(table, spec, error) && read_target(table, spec, error))) &&
           fault_spec_resolve(spec, table->names, &(Part){0}, error);
}

bool trace_read_table(const char *path, const PartNames *names, GPtrArray *out, GError **error)
{
    Table table = {names, out};
    bool is_valid = csv_read_rows(path, read_row, &table, error) &&
                    (table.columns || error_bad_input(error, "%s is empty", path));
    g_strfreev(table.columns);
    return is_valid;
}
