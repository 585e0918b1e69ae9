#include "sim/calibration/measurements.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

#define DATA SOURCE_DIR "/../shared/data"

TestSuite(measurements, .init = scratch_enter, .fini = scratch_leave);

static const char osu[] = "starting on two nodes\n"
                          "# OSU MPI Multiple Bandwidth / Message Rate Test v7.1\n"
                          "# [ pairs: 2 ] [ window size: 32 ]\n"
                          "# Size    MB/s    Messages/s\n"
                          "1000      4000.00 4000000.00\n"
                          "[17.1] [n1:7:0] UCX  WARN  noise\n"
                          "2000      8000\n"
                          "# OSU MPI Allgather Latency Test v7.1\n"
                          "# Datatype: MPI_CHAR.\n"
                          "# Size    Avg Latency(us)\n"
                          "8         2.50\n";

static const char imb[] = "# Benchmarking Allreduce\n"
                          "# #processes = 4\n"
                          "  #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
                          "       0         1000        0.03        0.05        0.04\n"
                          "      64         1000        1.00        3.00        2.00\n"
                          "     128 out-of-mem.; needed X= 2.001 GB\n";

static const char nccl[] =
    "# nThread 1 nGpus 1 minBytes 8 maxBytes 64 step: 2(factor) warmup iters: 5 iters: 40 validation: 1\n"
    "#   Rank  0 Pid 1 on a device  0 [0x00] GPU\n"
    "#   Rank  1 Pid 2 on a device  1 [0x00] GPU\n"
    "#   Rank  2 Pid 3 on b device  0 [0x00] GPU\n"
    "#   Rank  3 Pid 4 on b device  1 [0x00] GPU\n"
    "#  size  count  type  redop  time  algbw  busbw  error  time  algbw  busbw  error\n"
    "   1024    256 float    sum a:1:1 [0] NCCL INFO Launch mode Parallel\n"
    "   20.50  0.05  0.07  1e-07  20.1  0.05  0.08  1e-07\n"
    "1048576 262144 float    sum  100.0  10.49  15.73  1e-07  99.0  10.59  15.89  1e-07\n";

static Measurements *read_text(const char *text, const char *source, GError **error)
{
    write_file("results.txt", text);
    return measurements_read((const char *[]){source, NULL}, error);
}

static void expect_point(const Measurements *all, guint nth, guint index, const char *test, double bytes,
                         double time_s)
{
    const TimingSeries *series = all->series->pdata[nth];
    cr_assert_str_eq(series->test, test);
    cr_assert(series->shape.nodes == 2 && series->shape.ranks_per_node == 2);
    cr_assert_eq(series_point(series, index)->bytes, bytes);
    cr_assert_float_eq(series_point(series, index)->measured_s, time_s, 1e-12);
}

static void expect_all_formats(const char *text)
{
    const Measurements *all = read_text(text, "results.txt@2x2", NULL);
    cr_assert(all && all->series->len == 4);
    expect_point(all, 0, 0, "stream", 1000, 0.5e-6);
    expect_point(all, 1, 0, "allgather", 4 * 8, 2.5e-6);
    expect_point(all, 2, 0, "allreduce", 64, 2e-6);
    expect_point(all, 3, 0, "allreduce", 1024, 20.5e-6);
    expect_point(all, 3, 1, "allreduce", 1048576, 100e-6);
    const TimingSeries *stream = all->series->pdata[0], *gpus = all->series->pdata[3];
    cr_assert(stream->window == 32 && stream->points->len == 1);
    cr_assert(gpus->library == LIBRARY_NCCL && gpus->iterations == 40 && gpus->statistic == STATISTIC_FIRST);
    assert_contains(measurements_notes(all), "results.txt:7: this row has no usable time");
    assert_contains(measurements_notes(all), "results.txt:17: the benchmark ran out of memory");
}

Test(measurements, tables_of_every_format_are_read_from_one_file_however_it_was_saved)
{
    const char *changes[][2] = {
        {"\n", "\n"}, {"\n", "\r\n"}, {" ", "\t "}, {"\n", "\n[1,0]<stdout>:"}, {"starting", "\xef\xbb\xbf"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        GString *text = g_string_new(g_strconcat(osu, imb, nccl, NULL));
        g_string_replace(text, changes[i][0], changes[i][1], 0);
        expect_all_formats(text->str);
    }
}

Test(measurements, csv_rows_are_grouped_and_chosen_by_shape)
{
    const Measurements *all = read_text("collective,nodes,ranks_per_node,algorithm,bytes,median_us\n"
                                        "ALLREDUCE,2,2,allreduce_nccl_tree,256,20\n"
                                        "ALLREDUCE,8,2,allreduce_nccl_tree,256,30\n"
                                        "BCAST,2,2,binomial_ompi,64,3\n"
                                        "ALLREDUCE,2,2,allreduce_nccl_tree,512,21\n",
                                        "results.txt@2x2", NULL);
    cr_assert_eq(all->series->len, 2);
    expect_point(all, 0, 1, "allreduce", 512, 21e-6);
    expect_point(all, 1, 0, "bcast", 64, 3e-6);
    const TimingSeries *tree = all->series->pdata[0];
    cr_assert(tree->library == LIBRARY_NCCL && g_str_equal(tree->algorithm, "double-binary-tree"));
}

Test(measurements, a_file_without_results_is_refused_with_the_cause)
{
    const char *cases[][3] = {
        {"", "results.txt", "holds no results"},
        {imb, "results.txt", "results.txt:1: this table does not say where it ran"},
        {imb, "results.txt@4x4", "measured on 4 ranks, but @4x4 says 16"},
        {imb, "results.txt@four", "NODESxRANKS_PER_NODE"},
        {imb, "results.txt@999999x999999", "over the limit"},
        {"# OSU MPI Latency Test v5.7\n# Size Latency (us)\n8 1,25\n", "results.txt",
         "results.txt:3: this row has no usable time"},
        {"# OSU MPI_Put Latency Test v5.7\n8 1.25\n", "results.txt", "not one that Faultline repeats"},
        {"# nThread 1\nn1: Test NCCL failure common.cu:1 'network error'\n", "results.txt", "the run failed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        cr_assert_null(read_text(cases[i][0], cases[i][1], &error), "case %zu", i);
        assert_contains(error->message, cases[i][2]);
    }
}

Test(measurements, public_logs_are_read)
{
    if (!g_file_test(DATA, G_FILE_TEST_IS_DIR))
        cr_skip_test("the public data is absent");
    const struct {
        const char *file, *last_test;
        guint n_series, n_last_points;
    } cases[] = {
        {"imb2019_alltoall_out-of-mem-rows.txt@16x64", "alltoall", 1, 20},
        {"imb2019_sendrecv.txt@2x56", "shift", 1, 23},
        {"nccl-2.17_two-tests.log", "shift", 2, 3},
        {"nccl-2021_allreduce_ucx-warnings.log", "allreduce", 1, 24},
        {"nccl-old_allgather.log", "allgather", 1, 29},
        {"nccl-old_allreduce.log", "allreduce", 1, 32},
        {"nccl-old_alltoall.log", "alltoall", 1, 29},
        {"nccl-old_broadcast.log", "bcast", 1, 32},
        {"osu5.7_allreduce_full.txt@2x4", "allreduce", 1, 24},
        {"osu5.7_mbw_mr_cuda.txt", "stream", 1, 23},
        {"osu5.8_cuda_many-runs.log@4x1", "allreduce", 17, 19},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        const Measurements *all = measurements_read(
            (const char *[]){g_strconcat(DATA "/formats/", cases[i].file, NULL), NULL}, &error);
        cr_assert_not_null(all, "%s", error ? error->message : "");
        const TimingSeries *last = all->series->pdata[all->series->len - 1];
        cr_expect(all->series->len == cases[i].n_series && last->points->len == cases[i].n_last_points &&
                      g_str_equal(last->test, cases[i].last_test),
                  "%s: %u series, the last %s with %u points", cases[i].file, all->series->len, last->test,
                  last->points->len);
    }
}
