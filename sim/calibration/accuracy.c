#include "sim/calibration/accuracy.h"

#include "sim/base/csv.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

Accuracy accuracy_of(TimingSeries *const *series, guint n_series)
{
    g_autoptr(GArray) errors = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < n_series; i++)
        for (guint j = 0; j < series[i]->points->len; j++)
            g_array_append_val(errors, (double){fabs(point_error(series_point(series[i], j)))});
    double *sorted = &g_array_index(errors, double, 0);
    gsl_sort(sorted, 1, errors->len);
    return (Accuracy){(int)errors->len, gsl_stats_median_from_sorted_data(sorted, 1, errors->len),
                      gsl_stats_quantile_from_sorted_data(sorted, 1, errors->len, 0.9),
                      sorted[errors->len - 1]};
}

char *series_label(const TimingSeries *series)
{
    g_autofree char *forced = series->algorithm ? g_strdup_printf(" (%s)", series->algorithm) : g_strdup("");
    return g_strdup_printf("%s %s%s %dx%d", library_name(series->library), series->test, forced,
                           series->shape.nodes, series->shape.ranks_per_node);
}

static void add_row(GString *table, const char *label, Accuracy accuracy)
{
    g_string_append_printf(table, "%-42s %6d %6.1f%% %6.1f%% %6.1f%%", label, accuracy.n_points,
                           100 * accuracy.median, 100 * accuracy.p90, 100 * accuracy.worst);
}

char *accuracy_table(const GPtrArray *series)
{
    GString *table = g_string_new("");
    g_string_printf(table, "%-42s %6s %7s %7s %7s  %s\n", "test, nodes x ranks", "points", "median", "p90",
                    "worst", "table");
    for (guint i = 0; i < series->len; i++) {
        TimingSeries *each = series->pdata[i];
        g_autofree char *label = series_label(each);
        g_autofree char *file = g_filename_display_basename(each->path);
        add_row(table, label, accuracy_of(&each, 1));
        g_string_append_printf(table, "  %s:%d\n", file, each->line);
    }
    add_row(table, "all", accuracy_of((TimingSeries **)series->pdata, series->len));
    g_string_append_c(table, '\n');
    return g_string_free(table, false);
}

static void write_series(CsvWriter *writer, const TimingSeries *series)
{
    g_autofree char *file = g_filename_display_basename(series->path);
    const char *texts[] = {file, library_name(series->library), series->test,
                           series->algorithm ? series->algorithm : ""};
    for (guint i = 0; i < series->points->len; i++) {
        const TimedPoint *point = series_point(series, i);
        double numbers[] = {series->shape.nodes, series->shape.ranks_per_node,
                            point->bytes,        point->measured_s,
                            point->predicted_s,  round(point_error(point) * 1e4) / 1e4};
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            csv_writer_text(writer, texts[j]);
        for (size_t j = 0; j < G_N_ELEMENTS(numbers); j++)
            csv_writer_number(writer, numbers[j]);
        csv_writer_end_row(writer);
    }
}

bool accuracy_write_csv(const GPtrArray *series, const char *path, GError **error)
{
    CsvWriter *writer = csv_writer_new(
        path, "file,library,test,algorithm,nodes,ranks_per_node,bytes,measured_s,predicted_s,error", error);
    for (guint i = 0; writer && i < series->len; i++)
        write_series(writer, series->pdata[i]);
    return writer && csv_writer_close(writer, error);
}
