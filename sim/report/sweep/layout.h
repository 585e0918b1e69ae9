/* A sweep's summary.csv as a grid: the first varied key across, and each combination of the others down. */
#pragma once

#include "sim/base/csv.h"

typedef struct {
    CsvTable *table;
    int n_keys;                /* the table's first columns */
    GPtrArray *across, *down;  /* labels */
    guint *column_of, *row_of; /* for each of the table's rows */
    double *places; /* of the columns on an axis: their values if all are numeric, else 0, 1, ... */
} SweepLayout;

SweepLayout *sweep_layout_read(const char *path, GError **error);
void sweep_layout_free(SweepLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepLayout, sweep_layout_free)

/* The values of the keys from `first_key` on. The caller frees it. */
char *sweep_layout_label(const SweepLayout *layout, int row, int first_key);

/* `part` is "mean", "low" or "high". */
double sweep_layout_value(const SweepLayout *layout, int row, const char *measure, const char *part);
