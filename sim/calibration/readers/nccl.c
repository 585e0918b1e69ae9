/* nccl-tests. Calls follow one another without a barrier. Versions with a `#wrong` column give the mean over
 * the ranks, and older ones rank 0's time. The out-of-place time is the one read. */
#include "sim/calibration/readers/reader.h"

#include <math.h>
#include <string.h>

typedef enum { BUS_AS_ALGORITHM, BUS_OTHERS_SHARE, BUS_TWICE_OTHERS_SHARE } BusFactor;

typedef struct {
    const char *names; /* a pattern */
    const char *test;
    BusFactor factor;
    bool reduces, rooted;
} NcclTest;

static const NcclTest nccl_tests[] = {
    {"all_?reduce", "allreduce", BUS_TWICE_OTHERS_SHARE, .reduces = true},
    {"reduce_?scatter", "reduce_scatter", BUS_OTHERS_SHARE, .reduces = true},
    {"all_?gather", "allgather", BUS_OTHERS_SHARE},
    {"all_?to_?all", "alltoall", BUS_OTHERS_SHARE},
    {"broadcast|bcast", "bcast", BUS_AS_ALGORITHM, .rooted = true},
    {"send_?recv", "shift", BUS_AS_ALGORITHM, .reduces = true},
    {"reduce", "reduce", BUS_AS_ALGORITHM, .reduces = true, .rooted = true},
    {"gather", "gather", BUS_OTHERS_SHARE, .rooted = true},
    {"scatter", "scatter", BUS_OTHERS_SHARE, .rooted = true},
};

typedef struct {
    int line;
    double bytes, time_s, bus_factor;
    bool reduces, rooted;
} Row;

/* With NCCL_DEBUG set, a log line can cut a row in two; the times are then on a later line. */
static GStrv results_of(const Excerpt *table, int line, GStrv words, int first)
{
    if (word_number(words, first) > 0)
        return g_strdupv(words + first);
    while (++line < table->end) {
        g_auto(GStrv) rest = split_words(excerpt_line(table, line));
        if (word_number(rest, 0) > 0)
            return word_number(rest, 2) >= 0 ? g_steal_pointer(&rest) : g_new0(char *, 1);
    }
    return g_new0(char *, 1);
}

static bool parse_row(const Excerpt *table, int line, bool has_root, Row *row)
{
    g_auto(GStrv) words = split_words(excerpt_line(table, line));
    if (!is_whole_number(words[0]) || !is_whole_number(words[1]) || !words[2] || !g_ascii_isalpha(*words[2]))
        return false;
    bool has_op = words[3] && g_ascii_isalpha(*words[3]);
    int root = 3 + has_op;
    g_auto(GStrv) results = results_of(table, line, words, root + has_root);
    bool is_sound =
        g_strv_length(results) >= 4 && !(is_whole_number(results[3]) && word_number(results, 3) > 0);
    *row = (Row){line,
                 word_number(words, 0),
                 is_sound ? word_number(results, 0) * 1e-6 : NAN,
                 word_number(results, 2) / word_number(results, 1),
                 has_op && strcmp(words[3], "none") != 0,
                 has_root && word_number(words, root) >= 0};
    return true;
}

static bool could_be(const NcclTest *test, const Row *row, int n_ranks)
{
    double factor = test->factor == BUS_AS_ALGORITHM ? 1 : (int)test->factor * (n_ranks - 1.0) / n_ranks;
    return test->reduces == row->reduces && test->rooted == row->rooted &&
           !(fabs(row->bus_factor / factor - 1) > 0.1);
}

/* The line before the title that names the test, in versions that print one. */
static const char *announcement(const Excerpt *table)
{
    for (int line = table->first - 1; line >= 0 && !strstr(excerpt_line(table, line), "nThread"); line--)
        if (g_regex_match_simple("^#.*test\\s+starting", excerpt_line(table, line), 0, 0))
            return excerpt_line(table, line);
    return NULL;
}

/* Older versions leave it to the columns, the ratio of the two bandwidths, and last the file's name. */
static const NcclTest *find_test(const Source *source, const Excerpt *table, const Row *largest, int n_ranks)
{
    const char *announced = announcement(table);
    g_autofree char *file_name = g_path_get_basename(source->path);
    const NcclTest *possible = NULL;
    int n_possible = 0;
    for (const NcclTest *test = nccl_tests; test < nccl_tests + G_N_ELEMENTS(nccl_tests); test++) {
        if (!announced && !could_be(test, largest, n_ranks))
            continue;
        if (g_regex_match_simple(test->names, announced ? announced : file_name,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return test;
        possible = test;
        n_possible++;
    }
    return n_possible == 1 ? possible : NULL;
}

/* From the list of devices. Nodes that hold different numbers of ranks give no shape. */
static Shape listed_shape(const Excerpt *table, int *n_ranks)
{
    g_autoptr(GRegex) device = g_regex_new("^#\\s*Rank\\s+\\d+\\s.*?\\son\\s+(\\S+)", 0, 0, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int most = 0;
    for (int line = table->first; line < table->end; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(device, excerpt_line(table, line), 0, &match))
            continue;
        char *host = g_match_info_fetch(match, 1);
        int on_host = GPOINTER_TO_INT(g_hash_table_lookup(hosts, host)) + 1;
        g_hash_table_insert(hosts, host, GINT_TO_POINTER(on_host));
        most = MAX(most, on_host);
        ++*n_ranks;
    }
    Shape shape = {(int)g_hash_table_size(hosts), most};
    return shape_ranks(shape) == *n_ranks ? shape : (Shape){0};
}

static bool note_no_rows(Source *source, const Excerpt *table)
{
    int failure = excerpt_find(table, "(?i)failure|error\\b.*:");
    if (failure < 0)
        return source_note(source, table->first, "this table has no results");
    g_autofree char *quoted = g_strescape(excerpt_line(table, failure), NULL);
    return source_note(source, failure, "the run failed before its first result: %.200s", quoted);
}

static bool read_nccl(Source *source, const Excerpt *table, GError **error)
{
    int n_ranks = 0;
    Shape shape = listed_shape(table, &n_ranks);
    if (n_ranks && !source_check_ranks(source, table, n_ranks, error))
        return false;
    if (source->shape_was_typed || !n_ranks)
        shape = source->shape;
    bool has_root = excerpt_find(table, "^#\\s*size\\s.*\\sroot\\s") >= 0;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    Row row, largest = {0};
    for (int line = table->first; line < table->end; line++) {
        if (!parse_row(table, line, has_root, &row))
            continue;
        g_array_append_val(rows, row);
        largest = row.bytes >= largest.bytes ? row : largest;
    }
    if (!rows->len || excerpt_find(table, "^#\\s*size\\s+count") < 0)
        return note_no_rows(source, table);
    if (excerpt_number(table, "agg\\s+iters:\\s*(\\d+)") > 1)
        return source_note(source, table->first, "calls in groups (agg iters) are not modelled");
    const NcclTest *test = find_test(source, table, &largest, MAX(shape_ranks(shape), 2));
    if (!test)
        return source_note(source, table->first,
                           "this table does not show which test of nccl-tests it is, or Faultline "
                           "does not repeat it; put a name such as allgather or alltoall in the file's name");
    int iterations = (int)excerpt_number(table, "iters:\\s*\\d+\\s+iters:\\s*(\\d{1,6})\\b");
    TimingSeries *series = timing_series_new(
        &(TimingSeries){.line = table->first + 1,
                        .test = test->test,
                        .library = LIBRARY_NCCL,
                        .shape = shape,
                        .loop = LOOP_BACK_TO_BACK,
                        .iterations = iterations ? iterations : 20,
                        .statistic = excerpt_find(table, "#wrong") >= 0 ? STATISTIC_MEAN : STATISTIC_FIRST});
    for (const Row *each = (Row *)rows->data; each < (Row *)rows->data + rows->len; each++)
        source_add_point(source, series, each->line, each->bytes, each->time_s);
    return source_keep(source, series);
}

const Format format_nccl = {"^#\\s*nThread\\s", read_nccl};
