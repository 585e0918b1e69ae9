#include "sim/report/spans.h"

#include "sim/base/csv.h"

#include <math.h>

static const char *const phases[][2] = {{"stall_s", "stalled"},
                                        {"detection_s", "detecting"},
                                        {"restart_s", "restarting"},
                                        {"reload_s", "reloading"},
                                        {"repeat_s", "repeating work"}};

static void span_clear(void *data)
{
    Span *span = data;
    g_free(span->name);
    g_free(span->target);
    g_free(span->detail);
}

static void add_span(GArray *spans, SpanKind kind, const char *name, const CsvTable *table, int row,
                     double from_s, double to_s)
{
    if (isfinite(from_s) && isfinite(to_s))
        g_array_append_vals(
            spans,
            &(Span){kind, g_strdup(name), g_strdup(csv_table_text(table, row, "target")),
                    g_strdup(csv_table_text(table, row, kind == SPAN_FAULT ? "fault" : "detail")), from_s,
                    fmax(from_s, to_s)},
            1);
}

static void add_phase(GArray *spans, const CsvTable *recovery, size_t phase)
{
    for (int row = 0; row < recovery->n_rows; row++) {
        double length_s = csv_table_number(recovery, row, phases[phase][0]);
        if (!(length_s > 0))
            continue;
        double to_s = csv_table_number(recovery, row, "time_s");
        for (size_t later = phase + 1; later < G_N_ELEMENTS(phases); later++)
            to_s -= fmax(0, csv_table_number(recovery, row, phases[later][0]));
        add_span(spans, SPAN_PHASE, phases[phase][1], recovery, row, fmax(0, to_s - length_s), to_s);
    }
}

GArray *spans_read(const char *folder, double end_s, GError **error)
{
    g_autofree char *faults_path = g_build_filename(folder, "faults.csv", NULL);
    g_autofree char *recovery_path = g_build_filename(folder, "recovery.csv", NULL);
    g_autoptr(CsvTable) faults = csv_table_read(faults_path, error);
    g_autoptr(CsvTable) recovery = faults ? csv_table_read(recovery_path, error) : NULL;
    if (!recovery)
        return NULL;
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(spans, span_clear);
    for (int row = 0; row < faults->n_rows; row++)
        add_span(spans, SPAN_FAULT, csv_table_text(faults, row, "kind"), faults, row,
                 csv_table_number(faults, row, "start_s"),
                 fmin(end_s, csv_table_number(faults, row, "end_s")));
    for (size_t phase = 0; phase < G_N_ELEMENTS(phases); phase++)
        add_phase(spans, recovery, phase);
    for (int row = 0; row < recovery->n_rows; row++) {
        double time_s = csv_table_number(recovery, row, "time_s");
        add_span(spans, SPAN_EVENT, csv_table_text(recovery, row, "event"), recovery, row, time_s, time_s);
    }
    return spans;
}
