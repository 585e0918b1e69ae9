#include "sim/diagnosis/job_errors.h"

#include "sim/base/csv.h"
#include "sim/diagnosis/named_rows.h"

#include <math.h>

#define FILE_NAME "recovery.csv"

static const char *const columns[] = {"time_s", "attempt", "event", "target", "detail", NULL};

/* A real job is not told where its packets were lost, or which of its calls did not match. */
static const char *as_printed(const char *detail)
{
    static GRegex *hidden;
    if (!hidden)
        hidden = g_regex_new("(towards rank \\d+|SHARP's tree)\\K at \\S+|\\. Mismatched collectives.*",
                             G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(hidden, detail, -1, 0, "", 0, NULL);
    return g_intern_string(text);
}

static bool take_row(const char *const *texts, const double *numbers, void *errors,
                     GError **error G_GNUC_UNUSED)
{
    if (!g_strv_contains((const char *const[]){"error", "failure", "abort", NULL}, texts[2]))
        return true;
    JobError row = {numbers[0], (int)fmin(numbers[1], G_MAXINT), g_intern_string(texts[2]),
                    g_intern_string(texts[3]), as_printed(texts[4])};
    g_array_append_val(errors, row);
    return true;
}

GArray *job_errors_read(const char *folder, GError **error)
{
    g_autoptr(GArray) errors = g_array_new(false, false, sizeof(JobError));
    return named_rows_read(folder, FILE_NAME, columns, 2, take_row, errors, error) ? g_steal_pointer(&errors)
                                                                                   : NULL;
}

bool job_errors_write(const GArray *errors, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, FILE_NAME, NULL);
    g_autofree char *header = g_strjoinv(",", (GStrv)columns);
    CsvWriter *csv = csv_writer_new(path, header, error);
    for (guint i = 0; csv && i < errors->len; i++) {
        const JobError *row = &g_array_index(errors, JobError, i);
        csv_writer_number(csv, row->time_s);
        csv_writer_number(csv, row->attempt);
        csv_writer_text(csv, row->event);
        csv_writer_text(csv, row->target);
        csv_writer_text(csv, row->text);
        csv_writer_end_row(csv);
    }
    return csv && csv_writer_close(csv, error);
}
