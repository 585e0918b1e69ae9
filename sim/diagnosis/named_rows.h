/* Reads a CSV file of any length by the names of its columns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Gets the fields in the order of `columns`, and each as a number: NAN unless it is a finite one. */
typedef bool (*NamedRowVisitor)(const char *const *texts, const double *numbers, void *data, GError **error);

/* The first `n_numeric` of `columns` (NULL-terminated) must hold numbers that are not negative. A file that
 * is not there has no rows, and a last row that was cut short is passed over. */
bool named_rows_read(const char *folder, const char *name, const char *const *columns, int n_numeric,
                     NamedRowVisitor visit, void *data, GError **error);
