/* CSV files in and out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct CsvWriter CsvWriter;

/* `header` is the comma-separated names of the columns, or NULL to write them as a row. */
CsvWriter *csv_writer_new(const char *path, const char *header, GError **error);

/* Text that a spreadsheet would take for a formula gets a leading apostrophe. */
void csv_writer_text(CsvWriter *writer, const char *text);

/* To twelve digits; NAN leaves the field empty. */
void csv_writer_number(CsvWriter *writer, double value);
void csv_writer_end_row(CsvWriter *writer);

/* Both report any write that has failed so far. Closing frees the writer. */
bool csv_writer_flush(CsvWriter *writer, GError **error);
bool csv_writer_close(CsvWriter *writer, GError **error);

/* Gets each row that is not empty, the header first, and the line on which it ends. False stops the reading.
 */
typedef bool (*CsvVisitor)(char **fields, int n_fields, int line, void *data, GError **error);

/* Errors, the visitor's too, name the file and the line. */
bool csv_read_rows(const char *path, CsvVisitor visit, void *data, GError **error);

/* A whole file in memory. */
typedef struct {
    GStrv columns;
    GPtrArray *rows; /* of GStrv */
    int n_rows;
} CsvTable;

CsvTable *csv_table_read(const char *path, GError **error);
void csv_table_free(CsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvTable, csv_table_free)

/* "" and NAN where the column or the field is missing. */
const char *csv_table_text(const CsvTable *table, int row, const char *column);
double csv_table_number(const CsvTable *table, int row, const char *column);
