/* The OSU micro-benchmarks. Collectives have a barrier between calls, and give the mean over the ranks. */
#include "sim/calibration/readers/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *title;
    const char *test;
    bool one_pair;
    bool sized_by_block;
} OsuTest;

static const OsuTest osu_tests[] = {
    {"Latency", "ping-pong", .one_pair = true},
    {"Multi Latency", "ping-pong"},
    {"Bandwidth", "stream", .one_pair = true},
    {"Multiple Bandwidth / Message Rate", "stream"},
    {"Bi-Directional Bandwidth", "exchange", .one_pair = true},
    {"Barrier Latency", "barrier"},
    {"Broadcast Latency", "bcast"},
    {"Reduce Latency", "reduce"},
    {"Allreduce Latency", "allreduce"},
    {"Reduce_scatter Latency", "reduce_scatter"},
    {"Gather Latency", "gather", .sized_by_block = true},
    {"Scatter Latency", "scatter", .sized_by_block = true},
    {"Allgather Latency", "allgather", .sized_by_block = true},
    {"All-to-All Personalized Exchange Latency", "alltoall", .sized_by_block = true},
};

enum { DEFAULT_WINDOW = 64 };

static const OsuTest *find_test(const char *title)
{
    g_auto(GStrv) words = split_words(title + 1);
    int end = word_index(words, "Test");
    if (end < 3 || (strcmp(words[1], "MPI") != 0 && !g_str_has_prefix(words[1], "MPI-")))
        return NULL;
    g_autofree char *last = g_steal_pointer(&words[end]);
    g_autofree char *name = g_strjoinv(" ", words + 2);
    words[end] = g_steal_pointer(&last);
    for (size_t i = 0; i < G_N_ELEMENTS(osu_tests); i++)
        if (strcmp(name, osu_tests[i].title) == 0)
            return &osu_tests[i];
    return NULL;
}

/* Tests of pairs state where their buffers are; collectives name the accelerator only when they use it. */
static bool uses_gpu_buffers(const Excerpt *table)
{
    if (excerpt_find(table, "^#\\s*Send\\s+Buffer") >= 0)
        return excerpt_find(table, "^#\\s*Send\\s+Buffer.*(DEVICE|MANAGED)") >= 0;
    return strstr(excerpt_line(table, table->first), "MPI-");
}

static double row_time_s(const TimingSeries *series, GStrv words)
{
    if (!series->window)
        return word_number(words, 1) * 1e-6;
    int n_flows = shape_ranks(series->shape) / (strcmp(series->test, "stream") == 0 ? 2 : 1);
    return word_number(words, 0) * n_flows / (word_number(words, 1) * 1e6);
}

static void read_rows(Source *source, const Excerpt *table, const OsuTest *test, TimingSeries *series)
{
    bool is_barrier = strcmp(test->test, "barrier") == 0;
    guint n_columns = 0;
    for (int line = table->first; line < table->end; line++) {
        g_auto(GStrv) words = split_words(excerpt_line(table, line));
        if (is_barrier && !series->points->len && word_number(words, 0) > 0)
            source_add_point(source, series, line, 0, word_number(words, 0) * 1e-6);
        if (is_barrier || !is_whole_number(words[0]))
            continue;
        double bytes = word_number(words, 0) * (test->sized_by_block ? shape_ranks(series->shape) : 1);
        bool is_whole = g_strv_length(words) >= n_columns && word_index(words, "Fail") < 0;
        source_add_point(source, series, line, bytes, is_whole ? row_time_s(series, words) : NAN);
        if (series->points->len == 1 && !n_columns)
            n_columns = g_strv_length(words);
    }
}

static bool read_osu(Source *source, const Excerpt *table, GError **error)
{
    const OsuTest *test = find_test(excerpt_line(table, table->first));
    if (!test || excerpt_find(table, "window\\s+size:\\s*varied") >= 0)
        return source_note(source, table->first, "this OSU test is not one that Faultline repeats");
    TimingSeries header = {.line = table->first + 1,
                           .test = test->test,
                           .shape = source->shape,
                           .library = uses_gpu_buffers(table) ? LIBRARY_MPI_ON_GPU : LIBRARY_MPI};
    int n_pairs = (int)excerpt_number(table, "pairs:\\s*(\\d{1,5})\\b");
    if (n_pairs && !source_check_ranks(source, table, 2 * n_pairs, error))
        return false;
    if (test->one_pair)
        header.shape = source_pair_shape(source);
    else if (n_pairs && shape_ranks(header.shape) != 2 * n_pairs)
        header.shape = (Shape){2, n_pairs};
    if (strcmp(test->test, "stream") == 0 || strcmp(test->test, "exchange") == 0) {
        int window = (int)excerpt_number(table, "window\\s+size:\\s*(\\d{1,4})\\b");
        header.window = window ? window : DEFAULT_WINDOW;
    }
    TimingSeries *series = timing_series_new(&header);
    if (shape_ranks(header.shape))
        read_rows(source, table, test, series);
    return source_keep(source, series);
}

const Format format_osu = {"^#\\s*OSU\\s", read_osu};
