/* Timings in CSV, as mpi-bench and PICO's summaries give them: a barrier between calls, and the slowest rank.
 */
#include "collectives/select.h"
#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/calibration/readers/reader.h"

#include <math.h>
#include <string.h>

enum { STREAM_WINDOW = 64, MOST_RANKS = 1 << 17 };

typedef enum {
    TEST,
    NODES,
    RANKS_PER_NODE,
    BYTES,
    TIME,
    N_REQUIRED,
    ALGORITHM = N_REQUIRED,
    LIBRARY,
    N_COLUMNS
} Column;

static const char *const column_names[N_COLUMNS][2] = {
    {"test", "collective"},   {"nodes"},     {"ranks_per_node"}, {"bytes"},
    {"time_us", "median_us"}, {"algorithm"}, {"library"},
};

typedef struct {
    Source *source;
    int columns[N_COLUMNS];
    int n_fields; /* 0 until the header has come */
    GHashTable *by_key;
    GPtrArray *series;
} Sheet;

bool csv_has_timings(const TextFile *file)
{
    return excerpt_find(&(Excerpt){file, 0, (int)file->lines->len}, "(?i)^(?=.*,).*\\b(time|median)_us\\b") >=
           0;
}

static void read_header(Sheet *sheet, GStrv fields, int n_fields)
{
    for (int column = 0; column < N_COLUMNS; column++) {
        const char *const *names = column_names[column];
        sheet->columns[column] =
            MAX(word_index(fields, names[0]), names[1] ? word_index(fields, names[1]) : -1);
        if (sheet->columns[column] < 0 && column < N_REQUIRED)
            return;
    }
    sheet->n_fields = n_fields;
}

static const char *find_test(const char *name)
{
    static const char *const tests[] = {
        "ping-pong", "stream",         "exchange", "shift",   "barrier",   "bcast",    "reduce",
        "allreduce", "reduce_scatter", "gather",   "scatter", "allgather", "alltoall", NULL};
    int index = word_index((GStrv)tests, name);
    return index < 0 ? NULL : tests[index];
}

/* Takes Faultline's names, and PICO's: ring_ompi, allreduce_nccl_tree. False if the algorithm is unknown. */
static bool find_algorithm(const char *text, TimingSeries *series)
{
    g_autoptr(GRegex) affixes = g_regex_new("^.*nccl_|_ompi$", G_REGEX_RAW, 0, NULL);
    g_autofree char *name =
        g_strdelimit(g_regex_replace_literal(affixes, text, -1, 0, "", 0, NULL), "_", '-');
    if (!*name || strcmp(name, "default") == 0)
        return true;
    for (Operation operation = 0; operation < COLL_COUNT; operation++) {
        const Algorithm *algorithm = algorithm_find(operation, name, NULL);
        if (algorithm && strcmp(operation_name(operation), series->test) == 0)
            series->algorithm = algorithm->name;
    }
    return series->algorithm;
}

static const char *field_of(const Sheet *sheet, GStrv fields, Column column)
{
    return sheet->columns[column] < 0 ? "" : fields[sheet->columns[column]];
}

/* NULL, with a note, for rows that Faultline cannot repeat. */
static TimingSeries *start_series(Sheet *sheet, GStrv fields, Shape shape, int line)
{
    const char *algorithm = field_of(sheet, fields, ALGORITHM), *library = field_of(sheet, fields, LIBRARY);
    TimingSeries header = {.line = line,
                           .test = find_test(field_of(sheet, fields, TEST)),
                           .shape = shape,
                           .statistic = STATISTIC_MAX};
    if (!header.test || !find_algorithm(algorithm, &header)) {
        source_note(sheet->source, line - 1,
                    "the %s of this row, and of those like it, is not one of Faultline's",
                    header.test ? "algorithm" : "test");
        return NULL;
    }
    if (strstr(algorithm, "nccl") || g_ascii_strcasecmp(library, "nccl") == 0)
        header.library = LIBRARY_NCCL;
    if (test_is_paired(header.test) && strcmp(header.test, "ping-pong") != 0)
        header.window = STREAM_WINDOW;
    g_ptr_array_add(sheet->series, timing_series_new(&header));
    return sheet->series->pdata[sheet->series->len - 1];
}

static bool read_row(char **fields, int n_fields, int line, void *data, GError **error)
{
    Sheet *sheet = data;
    if (!sheet->n_fields) {
        read_header(sheet, fields, n_fields);
        return true;
    }
    if (n_fields == 1 || word_index(fields, "ranks_per_node") >= 0 || *fields[0] == '#')
        return true;
    double nodes = word_number(fields, sheet->columns[NODES]),
           per_node = word_number(fields, sheet->columns[RANKS_PER_NODE]);
    if (n_fields != sheet->n_fields || isnan(nodes))
        return source_note(sheet->source, line - 1, "this row does not fit the header");
    if (!(nodes >= 1 && per_node >= 1 && nodes * per_node <= MOST_RANKS))
        return error_bad_input(error, "nodes and ranks_per_node must give 1 to %d ranks", MOST_RANKS);
    Shape shape = {(int)nodes, (int)per_node}, wanted = sheet->source->shape;
    if (sheet->source->shape_was_typed &&
        (shape.nodes != wanted.nodes || shape.ranks_per_node != wanted.ranks_per_node))
        return true;
    g_autofree char *key =
        g_strdup_printf("%s,%s,%s,%dx%d", field_of(sheet, fields, TEST), field_of(sheet, fields, ALGORITHM),
                        field_of(sheet, fields, LIBRARY), shape.nodes, shape.ranks_per_node);
    if (!g_hash_table_contains(sheet->by_key, key))
        g_hash_table_insert(sheet->by_key, g_strdup(key), start_series(sheet, fields, shape, line));
    TimingSeries *series = g_hash_table_lookup(sheet->by_key, key);
    if (series)
        source_add_point(sheet->source, series, line - 1, word_number(fields, sheet->columns[BYTES]),
                         word_number(fields, sheet->columns[TIME]) * 1e-6);
    return true;
}

bool csv_read_timings(Source *source, GError **error)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    Sheet sheet = {source, .by_key = by_key, .series = series};
    bool was_read = csv_read_rows(source->path, read_row, &sheet, error);
    for (guint i = 0; i < series->len; i++)
        source_keep(source, series->pdata[i]);
    if (was_read && sheet.n_fields && !series->len && source->shape_was_typed)
        source_note(source, 0, "no row has %d nodes of %d ranks", source->shape.nodes,
                    source->shape.ranks_per_node);
    return was_read;
}
