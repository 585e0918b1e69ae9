#include "sim/calibration/measurements.h"

#include "sim/base/error.h"
#include "sim/calibration/readers/reader.h"

#include <string.h>

enum { MOST_RANKS = 1 << 17, MOST_NOTES_SHOWN = 20 };

TimingSeries *timing_series_new(const TimingSeries *header)
{
    TimingSeries *series = g_memdup2(header, sizeof *header);
    series->points = g_array_new(false, false, sizeof(TimedPoint));
    return series;
}

void timing_series_free(TimingSeries *series)
{
    g_array_unref(series->points);
    g_free(series);
}

bool test_is_paired(const char *test)
{
    return g_strv_contains((const char *const[]){"ping-pong", "stream", "exchange", NULL}, test);
}

bool test_has_blocks(const char *test)
{
    return g_strv_contains(
        (const char *const[]){"allgather", "alltoall", "gather", "scatter", "reduce_scatter", NULL}, test);
}

const char *library_name(Library library)
{
    return library == LIBRARY_NCCL ? "nccl" : library == LIBRARY_MPI ? "mpi" : "mpi-gpu";
}

/* Shapes that file names often carry: 04nodes_4ppn, 64ranks_32ppn, 4pairs. */
static Shape shape_in_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    int per_node = (int)number_after("(\\d{1,6})ppn", name),
        pairs = (int)number_after("(\\d{1,6})pairs", name);
    int nodes = (int)number_after("(\\d{1,6})nodes", name),
        ranks = (int)number_after("(\\d{1,6})ranks", name);
    if (per_node && (nodes || (ranks && ranks % per_node == 0)))
        return (Shape){nodes ? nodes : ranks / per_node, per_node};
    return pairs ? (Shape){2, pairs} : (Shape){0};
}

static bool parse_source(Measurements *measurements, const char *text, Source *source, GError **error)
{
    const char *at = g_file_test(text, G_FILE_TEST_EXISTS) ? NULL : strrchr(text, '@');
    source->path = g_string_chunk_insert_len(measurements->paths, text, at ? at - text : -1);
    source->shape_was_typed = at;
    source->shape =
        at ? (Shape){(int)number_after("^@(\\d{1,6})x\\d{1,6}$", at), (int)number_after("x(\\d{1,6})$", at)}
           : shape_in_name(text);
    double ranks = (double)source->shape.nodes * source->shape.ranks_per_node;
    if (at && ranks == 0)
        return error_bad_input(error, "%s: after '@' write NODESxRANKS_PER_NODE, such as @2x4", text);
    if (ranks > MOST_RANKS)
        return error_bad_input(error, "%s: %.0f ranks are over the limit of %d", text, ranks, MOST_RANKS);
    return true;
}

static const Format *format_starting_at(const char *line)
{
    static const Format *const formats[] = {&format_osu, &format_imb, &format_nccl};
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && *line == '#'; i++)
        if (g_regex_match_simple(formats[i]->title, line, 0, 0))
            return formats[i];
    return NULL;
}

/* What `mpirun --tag-output` and `srun --label` put before each line. */
static void drop_labels(const TextFile *file)
{
    g_autoptr(GRegex) label = g_regex_new("^(\\[[^ ]*\\]<std(out|err)>|\\d+):\\s*", 0, 0, NULL);
    for (guint i = 0; i < file->lines->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end;
        if (g_regex_match(label, file->lines->pdata[i], 0, &match) &&
            g_match_info_fetch_pos(match, 0, NULL, &end))
            file->lines->pdata[i] = (char *)file->lines->pdata[i] + end;
    }
}

static bool read_tables(Source *source, GError **error)
{
    g_autoptr(TextFile) file = text_file_read(source->path, error);
    if (!file)
        return false;
    drop_labels(file);
    Excerpt table = {file};
    const Format *format = NULL;
    for (table.end = 0; table.end <= (int)file->lines->len; table.end++) {
        bool at_end = table.end == (int)file->lines->len;
        const Format *next = at_end ? NULL : format_starting_at(excerpt_line(&table, table.end));
        if (!next && !at_end)
            continue;
        if (format && !format->read(source, &table, error))
            return false;
        if (!format && at_end && csv_has_timings(file))
            return csv_read_timings(source, error);
        format = next;
        table.first = table.end;
    }
    return true;
}

static bool read_source(Measurements *measurements, const char *text, GError **error)
{
    Source source = {measurements};
    guint n_series = measurements->series->len, n_notes = measurements->notes->len;
    if (!parse_source(measurements, text, &source, error) || !read_tables(&source, error))
        return false;
    if (measurements->series->len > n_series)
        return true;
    if (measurements->notes->len > n_notes)
        return error_bad_input(error, "%s", (const char *)measurements->notes->pdata[n_notes]);
    return error_bad_input(
        error,
        "%s holds no results: it has no table of OSU, Intel MPI Benchmarks or nccl-tests "
        "(keep their lines that start with '#'), and no comma-separated columns test, nodes, "
        "ranks_per_node, bytes and time_us",
        source.path);
}

Measurements *measurements_read(const char *const *sources, GError **error)
{
    g_autoptr(Measurements) measurements = g_new(Measurements, 1);
    *measurements = (Measurements){g_ptr_array_new_with_free_func((GDestroyNotify)timing_series_free),
                                   g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(256)};
    for (; *sources; sources++)
        if (!read_source(measurements, *sources, error))
            return NULL;
    return g_steal_pointer(&measurements);
}

void measurements_free(Measurements *measurements)
{
    g_ptr_array_unref(measurements->series);
    g_ptr_array_unref(measurements->notes);
    g_string_chunk_free(measurements->paths);
    g_free(measurements);
}

char *measurements_notes(const Measurements *measurements)
{
    const GPtrArray *notes = measurements->notes;
    GString *text = g_string_new("");
    for (guint i = 0; i < MIN(notes->len, MOST_NOTES_SHOWN); i++)
        g_string_append_printf(text, "left out: %s\n", (const char *)notes->pdata[i]);
    if (notes->len > MOST_NOTES_SHOWN)
        g_string_append_printf(text, "left out: %u more\n", notes->len - MOST_NOTES_SHOWN);
    return g_string_free(text, false);
}
