#include "sim/report/profile_page.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/report/boxes.h"

#include <math.h>
#include <stdio.h>

typedef enum { AS_TEXT, AS_NUMBER, AS_TIME, AS_SHARE } Form;

static const struct {
    const char *name, *heading;
    Form form;
    int width;
} columns[] = {{"fault", "fault", AS_TEXT, 17},
               {"severity", "severity", AS_TEXT, 23},
               {"verdict", "verdict", AS_TEXT, 12},
               {"accuracy", "accuracy", AS_NUMBER, 8},
               {"loss", "loss", AS_NUMBER, 9},
               {"latency_s", "latency", AS_TIME, 8},
               {"throughput_per_s", "throughput", AS_NUMBER, 10},
               {"availability", "available", AS_SHARE, 9},
               {"recovery_time_s", "recovery", AS_TIME, 0}};

/* Row -1 is the heading. */
static char *cell_text(const CsvTable *table, int row, size_t column)
{
    if (row < 0)
        return g_strdup(columns[column].heading);
    const char *text = csv_table_text(table, row, columns[column].name);
    double value = csv_table_number(table, row, columns[column].name);
    if (columns[column].form == AS_TEXT || !isfinite(value))
        return g_strdup(*text ? text : "-");
    if (columns[column].form == AS_TIME)
        return quantity_describe(QUANTITY_TIME, value);
    if (columns[column].form == AS_SHARE)
        return g_strdup_printf("%.1f%%", 100 * value);
    return g_strdup_printf(fabs(value) >= 1e4 && fabs(value) < 1e9 ? "%.0f" : "%.4g", value);
}

static CsvTable *read_profile(const char *path, GError **error)
{
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    if (table && !table->n_rows)
        error_bad_input(error, "%s has no rows", path);
    return table && table->n_rows ? g_steal_pointer(&table) : NULL;
}

static char *legend_of(const CsvTable *table)
{
    const char *unit = csv_table_text(table, 0, "unit");
    g_autofree char *horizon = quantity_describe(QUANTITY_TIME, csv_table_number(table, 0, "horizon_s"));
    if (g_str_equal(unit, "request"))
        return g_strdup("Latency is the 99th percentile of the requests answered. Throughput is in requests "
                        "answered in time a second.");
    return g_strdup_printf("Latency is the longest step. Throughput is in %ss kept a second.\n"
                           "A job that did not end counts as standing still until %s.",
                           unit, horizon);
}

static void add_bars(Page *page, const CsvTable *table)
{
    Figure *figure = page_add_figure(page, "profile", "Throughput under each fault", "");
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) layers = g_string_new(NULL);
    double healthy = csv_table_number(table, 0, "throughput_per_s");
    boxes_open_layer(figure, layers, NULL, COLOUR_BLUE);
    for (int row = 0; row < table->n_rows; row++) {
        g_ptr_array_add(labels, g_strjoin(" ", csv_table_text(table, row, "fault"),
                                          csv_table_text(table, row, "severity"), NULL));
        boxes_add(figure, (Box){0, fmax(0, csv_table_number(table, row, "throughput_per_s") / healthy),
                                row - 0.35, row + 0.35});
    }
    boxes_close_layer(figure);
    for (int row = 0; row < table->n_rows; row++)
        figure_add(figure, "set label %s at 1.05, %d\n",
                   figure_quote(csv_table_text(table, row, "verdict")).text, row);
    figure_set_rows(figure, labels);
    figure_add(figure, "set xtics 0, 0.2, 1\n");
    boxes_draw(figure, layers, "share of the healthy throughput", 0, 1.25);
}

bool profile_page_add(Page *page, const char *path, GError **error)
{
    g_autoptr(CsvTable) table = read_profile(path, error);
    if (!table)
        return false;
    g_autofree char *legend = legend_of(table);
    page_add(page,
             "<h1>Vulnerability profile</h1>\n<p>%s</p>\n<table class=\"ruled\" style=\"font-size:13px\">",
             legend);
    for (int row = -1; row < table->n_rows; row++) {
        page_add(page, "\n<tr>");
        for (size_t column = 0; column < G_N_ELEMENTS(columns); column++) {
            g_autofree char *text = cell_text(table, row, column);
            page_add(page, "<%s>%s", row < 0 ? "th" : "td", text);
        }
    }
    page_add(page, "</table>\n");
    if (csv_table_number(table, 0, "throughput_per_s") > 0)
        add_bars(page, table);
    return true;
}

bool profile_print(const char *path, GError **error)
{
    g_autoptr(CsvTable) table = read_profile(path, error);
    if (!table)
        return false;
    for (int row = -1; row < table->n_rows; row++) {
        for (size_t column = 0; column < G_N_ELEMENTS(columns); column++) {
            g_autofree char *text = cell_text(table, row, column);
            printf("%-*s%s", columns[column].width, text, columns[column].width ? "  " : "\n");
        }
    }
    g_autofree char *legend = legend_of(table);
    printf("\n%s\n", legend);
    return true;
}
