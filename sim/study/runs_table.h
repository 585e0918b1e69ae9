/* runs.csv: a row for each run of a study. */
#pragma once

#include "sim/study/batch.h"

typedef struct {
    GStrv labels; /* a field for each of the study's own columns */
    int number;   /* in the batch */
} RunRow;

/* An array of RunRow that owns their labels. */
GArray *run_rows_new(void);

/* `columns` (NULL-terminated) lead; the summaries' figures and metrics follow. */
bool runs_table_write(const char *folder, const Batch *batch, const char *const *columns, const GArray *rows,
                      GError **error);

/* The names of all the runs' metrics, less those that are also figures, sorted. The array borrows them. */
GPtrArray *runs_metric_names(const Batch *batch);
