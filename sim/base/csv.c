#include "sim/base/csv.h"

#include "sim/base/error.h"
#include "sim/base/units.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_DIGITS = 12 };

struct CsvWriter {
    FILE *file;
    char *path;
    bool is_in_row;
};

CsvWriter *csv_writer_new(const char *path, const char *header, GError **error)
{
    FILE *file = fopen(path, "we");
    if (!file) {
        error_bad_input(error, "cannot write %s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (header)
        fprintf(file, "%s\n", header);
    CsvWriter *writer = g_new(CsvWriter, 1);
    *writer = (CsvWriter){file, g_strdup(path), false};
    return writer;
}

static void write_field(CsvWriter *writer, const char *text)
{
    if (writer->is_in_row)
        fputc(',', writer->file);
    writer->is_in_row = true;
    if (strpbrk(text, ",;\"\t\r\n"))
        csv_fwrite(writer->file, text, strlen(text));
    else
        fputs(text, writer->file);
}

void csv_writer_text(CsvWriter *writer, const char *text)
{
    double number;
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@\t\r", first) && !number_parse(text, &number);
    g_autofree char *guarded = is_formula ? g_strconcat("'", text, NULL) : NULL;
    write_field(writer, is_formula ? guarded : text);
}

void csv_writer_number(CsvWriter *writer, double value)
{
    write_field(writer, isnan(value) ? "" : number_format_digits(value, NUMBER_DIGITS).text);
}

void csv_writer_end_row(CsvWriter *writer)
{
    fputc('\n', writer->file);
    writer->is_in_row = false;
}

bool csv_writer_flush(CsvWriter *writer, GError **error)
{
    if (fflush(writer->file) != 0 || ferror(writer->file))
        return error_simulator(error, "cannot write %s: %s", writer->path, g_strerror(errno));
    return true;
}

bool csv_writer_close(CsvWriter *writer, GError **error)
{
    bool is_written = csv_writer_flush(writer, error);
    fclose(writer->file);
    g_free(writer->path);
    g_free(writer);
    return is_written;
}

typedef struct {
    CsvVisitor visit;
    void *data;
    GPtrArray *fields;
    int line;
    GError *error;
    bool has_stopped;
} Reader;

static void take_field(void *text, size_t length, void *data)
{
    g_ptr_array_add(((Reader *)data)->fields, g_strndup(length ? text : "", length));
}

static void take_row(int terminator G_GNUC_UNUSED, void *data)
{
    Reader *reader = data;
    int n_fields = (int)reader->fields->len;
    g_ptr_array_add(reader->fields, NULL);
    if (!reader->has_stopped)
        reader->has_stopped = !reader->visit((char **)reader->fields->pdata, n_fields, reader->line,
                                             reader->data, &reader->error);
    g_ptr_array_set_size(reader->fields, 0);
}

static bool parse_lines(FILE *file, Reader *reader)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    char *line = NULL;
    size_t capacity = 0;
    bool is_valid = true;
    for (ssize_t length;
         is_valid && !reader->has_stopped && (length = getline(&line, &capacity, file)) > 0;) {
        size_t skipped =
            ++reader->line == 1 && g_str_has_prefix(line, byte_order_mark) ? strlen(byte_order_mark) : 0;
        size_t size = (size_t)length - skipped;
        is_valid = csv_parse(&parser, line + skipped, size, take_field, take_row, reader) == size;
    }
    is_valid = is_valid && csv_fini(&parser, take_field, take_row, reader) == 0;
    csv_free(&parser);
    free(line);
    return is_valid;
}

bool csv_read_rows(const char *path, CsvVisitor visit, void *data, GError **error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_bad_input(error, "cannot read %s: %s", path, g_strerror(errno));
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {visit, data, fields};
    if (!parse_lines(file, &reader) && !reader.has_stopped)
        error_bad_input(&reader.error, "a quotation mark is misplaced or never closed");
    if (!reader.error && ferror(file))
        error_bad_input(&reader.error, "%s", g_strerror(errno));
    fclose(file);
    if (reader.error)
        g_propagate_prefixed_error(error, reader.error, "%s:%d: ", path, reader.line);
    return !reader.error;
}

static bool keep_row(char **fields, int n_fields G_GNUC_UNUSED, int line G_GNUC_UNUSED, void *data,
                     GError **error G_GNUC_UNUSED)
{
    CsvTable *table = data;
    if (table->columns)
        g_ptr_array_add(table->rows, g_strdupv(fields));
    else
        table->columns = g_strdupv(fields);
    table->n_rows = (int)table->rows->len;
    return true;
}

CsvTable *csv_table_read(const char *path, GError **error)
{
    g_autoptr(CsvTable) table = g_new0(CsvTable, 1);
    table->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return csv_read_rows(path, keep_row, table, error) ? g_steal_pointer(&table) : NULL;
}

void csv_table_free(CsvTable *table)
{
    g_strfreev(table->columns);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

const char *csv_table_text(const CsvTable *table, int row, const char *column)
{
    g_assert(row >= 0 && row < table->n_rows);
    char **fields = table->rows->pdata[row];
    for (int i = 0; table->columns[i] && fields[i]; i++)
        if (strcmp(table->columns[i], column) == 0)
            return fields[i];
    return "";
}

double csv_table_number(const CsvTable *table, int row, const char *column)
{
    double value;
    return number_parse(csv_table_text(table, row, column), &value) ? value : NAN;
}
