#include "sim/diagnosis/named_rows.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/base/units.h"

#include <math.h>

enum { MOST_COLUMNS = 24 };

typedef struct {
    const char *const *columns;
    int n_numeric;
    NamedRowVisitor visit;
    void *data;
    int places[MOST_COLUMNS];
    int n_fields; /* of the header; 0 before it */
    int short_line;
} Reading;

static bool take_header(Reading *reading, char **fields, int n_fields, GError **error)
{
    reading->n_fields = n_fields;
    for (int i = 0; reading->columns[i]; i++) {
        int place = 0;
        while (place < n_fields && !g_str_equal(fields[place], reading->columns[i]))
            place++;
        if (place == n_fields)
            return error_bad_input(error, "the column '%s' is missing; the file must be comma-separated",
                                   reading->columns[i]);
        reading->places[i] = place;
    }
    return true;
}

static bool take_row(char **fields, int n_fields, int line, void *data, GError **error)
{
    Reading *reading = data;
    if (!reading->n_fields)
        return take_header(reading, fields, n_fields, error);
    if (reading->short_line)
        return error_bad_input(error, "line %d has fewer fields than the header", reading->short_line);
    const char *texts[MOST_COLUMNS];
    double numbers[MOST_COLUMNS];
    for (int i = 0; reading->columns[i]; i++) {
        if (reading->places[i] >= n_fields) {
            reading->short_line = line;
            return true;
        }
        texts[i] = fields[reading->places[i]];
        if (!*texts[i] || !number_parse(texts[i], &numbers[i]) || !isfinite(numbers[i]))
            numbers[i] = NAN;
        if (i < reading->n_numeric && !(numbers[i] >= 0))
            return error_bad_input(error, "%s is '%s', not a number from 0 up", reading->columns[i],
                                   texts[i]);
    }
    return reading->visit(texts, numbers, reading->data, error);
}

bool named_rows_read(const char *folder, const char *name, const char *const *columns, int n_numeric,
                     NamedRowVisitor visit, void *data, GError **error)
{
    g_assert(g_strv_length((GStrv)columns) <= MOST_COLUMNS);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           csv_read_rows(path, take_row, &(Reading){columns, n_numeric, visit, data}, error);
}
