#include "sim/report/sweep/layout.h"

#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>

char *sweep_layout_label(const SweepLayout *layout, int row, int first_key)
{
    GString *label = g_string_new(NULL);
    for (int key = first_key; key < layout->n_keys; key++)
        g_string_append_printf(label, "%s%s", key > first_key ? ", " : "",
                               csv_table_text(layout->table, row, layout->table->columns[key]));
    return g_string_free(label, FALSE);
}

double sweep_layout_value(const SweepLayout *layout, int row, const char *measure, const char *part)
{
    g_autofree char *column = g_strjoin("_", measure, part, NULL);
    return csv_table_number(layout->table, row, column);
}

static guint index_of(GPtrArray *labels, GHashTable *indices, const char *label)
{
    if (!g_hash_table_contains(indices, label)) {
        g_ptr_array_add(labels, g_strdup(label));
        g_hash_table_insert(indices, labels->pdata[labels->len - 1], GUINT_TO_POINTER(labels->len - 1));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(indices, label));
}

static bool parse_any(const char *text, double *value)
{
    return (number_parse(text, value) || quantity_parse(QUANTITY_TIME, text, value, NULL) ||
            quantity_parse(QUANTITY_BYTES, text, value, NULL) ||
            quantity_parse(QUANTITY_RATE, text, value, NULL)) &&
           isfinite(*value);
}

static double *places_of(const GPtrArray *labels)
{
    double *places = g_new(double, labels->len);
    bool is_numeric = true;
    for (guint i = 0; i < labels->len && is_numeric; i++)
        is_numeric = parse_any(labels->pdata[i], &places[i]);
    for (guint i = 0; i < labels->len && !is_numeric; i++)
        places[i] = i;
    return places;
}

SweepLayout *sweep_layout_read(const char *path, GError **error)
{
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    if (!table)
        return NULL;
    if (!table->n_rows || !g_strv_contains((const char *const *)table->columns, "runs")) {
        error_bad_input(error, "%s is not the summary of a sweep: it needs a column 'runs' and a row", path);
        return NULL;
    }
    SweepLayout *layout = g_new(SweepLayout, 1);
    *layout = (SweepLayout){table,
                            0,
                            g_ptr_array_new_with_free_func(g_free),
                            g_ptr_array_new_with_free_func(g_free),
                            g_new(guint, table->n_rows),
                            g_new(guint, table->n_rows)};
    while (!g_str_equal(table->columns[layout->n_keys], "runs"))
        layout->n_keys++;
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (int row = 0; row < table->n_rows; row++) {
        g_autofree char *others = sweep_layout_label(layout, row, 1);
        layout->column_of[row] =
            index_of(layout->across, columns, csv_table_text(table, row, table->columns[0]));
        layout->row_of[row] = index_of(layout->down, rows, others);
    }
    layout->places = places_of(layout->across);
    table = NULL;
    return layout;
}

void sweep_layout_free(SweepLayout *layout)
{
    csv_table_free(layout->table);
    g_ptr_array_unref(layout->across);
    g_ptr_array_unref(layout->down);
    g_free(layout->column_of);
    g_free(layout->row_of);
    g_free(layout->places);
    g_free(layout);
}
