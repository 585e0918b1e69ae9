/* The Intel MPI Benchmarks. Collectives have a barrier between calls; `t_avg` is the mean over the ranks. */
#include "sim/calibration/readers/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *title;
    const char *test;
    int window;
    bool sized_by_block;
    Loop loop;
} ImbTest;

static const ImbTest imb_tests[] = {
    {"PingPong", "ping-pong"},
    {"PingPing", "exchange", .window = 1},
    {"Uniband", "stream", .window = 64},
    {"Biband", "exchange", .window = 64},
    {"Sendrecv", "shift", .loop = LOOP_BACK_TO_BACK},
    {"Barrier", "barrier"},
    {"Bcast", "bcast"},
    {"Reduce", "reduce"},
    {"Allreduce", "allreduce"},
    {"Reduce_scatter", "reduce_scatter"},
    {"Gather", "gather", .sized_by_block = true},
    {"Scatter", "scatter", .sized_by_block = true},
    {"Allgather", "allgather", .sized_by_block = true},
    {"Alltoall", "alltoall", .sized_by_block = true},
};

static const ImbTest *find_test(const char *title)
{
    g_auto(GStrv) words = split_words(title + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(imb_tests); i++)
        if (word_index(words, imb_tests[i].title) == 1)
            return &imb_tests[i];
    return NULL;
}

static double row_time_s(const TimingSeries *series, GStrv columns, GStrv words)
{
    if (g_strv_length(words) != g_strv_length(columns))
        return NAN;
    int time = MAX(word_index(columns, "t[usec]"), word_index(columns, "t_avg[usec]"));
    if (time >= 0)
        return word_number(words, time) * 1e-6;
    int n_flows = shape_ranks(series->shape) / (strcmp(series->test, "stream") == 0 ? 2 : 1);
    return n_flows / word_number(words, word_index(columns, "Msg/sec"));
}

static void read_rows(Source *source, const Excerpt *table, const ImbTest *test, TimingSeries *series)
{
    int header = excerpt_find(table, "#repetitions");
    if (header < 0)
        return;
    g_auto(GStrv) columns = split_words(excerpt_line(table, header));
    double blocks = test->sized_by_block ? shape_ranks(series->shape) : 1;
    for (int line = header + 1; line < table->end; line++) {
        g_auto(GStrv) words = split_words(excerpt_line(table, line));
        if (!is_whole_number(words[0]))
            continue;
        if (strstr(excerpt_line(table, line), "out-of-mem"))
            source_note(source, line, "the benchmark ran out of memory in this row");
        else
            source_add_point(source, series, line,
                             word_index(columns, "#bytes") ? 0 : blocks * word_number(words, 0),
                             row_time_s(series, columns, words));
    }
}

static bool read_imb(Source *source, const Excerpt *table, GError **error)
{
    const ImbTest *test = find_test(excerpt_line(table, table->first));
    if (!test)
        return source_note(source, table->first, "this IMB test is not one that Faultline repeats");
    int n_ranks = (int)excerpt_number(table, "#processes\\s*=\\s*(\\d{1,6})\\b");
    int n_idle = (int)excerpt_number(table, "(\\d{1,6})\\s+additional\\s+process");
    if (!source_check_ranks(source, table, n_ranks + n_idle, error))
        return false;
    Shape shape = shape_ranks(source->shape) == n_ranks + n_idle ? source->shape : (Shape){0};
    if (!shape.nodes && !n_idle && n_ranks == 2)
        shape = source_pair_shape(source);
    else if (n_idle && (shape.nodes == 1 || shape.ranks_per_node == 1))
        shape = shape.nodes == 1 ? (Shape){1, n_ranks} : (Shape){n_ranks, 1};
    else if (n_idle && shape.nodes)
        return source_note(source, table->first,
                           "this table used %d of the job's %d ranks, and does not say on which nodes",
                           n_ranks, n_ranks + n_idle);
    TimingSeries *series = timing_series_new(&(TimingSeries){.line = table->first + 1,
                                                             .test = test->test,
                                                             .shape = shape,
                                                             .loop = test->loop,
                                                             .iterations = 100,
                                                             .window = test->window});
    if (shape.nodes)
        read_rows(source, table, test, series);
    return source_keep(source, series);
}

const Format format_imb = {"^#\\s*Benchmarking\\s", read_imb};
