#include "sim/scenario/scenario.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

#define ABCI SOURCE_DIR "/../shared/data/measurements/abci-v100-edr/"

TestSuite(calibration, .init = scratch_enter, .fini = scratch_leave);

static double figure_of(Ran ran, const char *key)
{
    assert_status(ran, 0);
    return json_number_value(json_object_get(json_loads(ran.out, 0, NULL), key));
}

static void measure_hidden_cluster(const char *n_ranks, const char *csv)
{
    write_file("hidden.yaml",
               "platform: {rate: EDR, link_bandwidth: 11GB/s}\n"
               "transport: {send_overhead: 0.4us, receive_overhead: 1.1us, eager_limit: 4KiB,\n"
               "            rendezvous_overhead: 3us, reduce_rate: 2GB/s}\n");
    assert_status(RUN_FAULTLINE("run", "-n", n_ranks, "--platform", "hidden.yaml", "--set",
                                "payload=timing-only", "--out", "run", "--", "mpi-bench", "--repeats", "10",
                                "--max-bytes", "1MiB"),
                  0);
    write_file(csv, program_output("run", 0));
}

Test(calibration, a_hidden_cluster_is_recovered_from_two_nodes_and_predicts_twelve)
{
    measure_hidden_cluster("2", "two.csv");
    measure_hidden_cluster("12", "twelve.csv");
    assert_status(
        RUN_FAULTLINE("calibrate", "--out", "found.yaml", "--set", "collectives.selector=openmpi", "two.csv"),
        0);
    const Scenario *found = scenario_load_platform("found.yaml", NULL, NULL);
    cr_expect_eq(found->platform.rate, GENERATION_EDR);
    cr_expect_float_eq(found->platform.link_bytes_per_s, 11e9, 0.3e9);
    cr_expect_float_eq(found->transport.network.send_overhead_s, 0.4e-6, 0.02e-6);
    cr_expect_eq(found->transport.network.eager_limit_bytes, 4096);
    cr_expect(g_regex_match_simple(
        "send_overhead: \\S+ +# fitted\n(?s).*shm_send_overhead: \\S+ +# assumed.*selector: openmpi +# given",
        read_file("found.yaml"), 0, 0));
    Ran checked = RUN_FAULTLINE("validate", "--platform", "found.yaml", "--json", "--out", "checked",
                                "twelve.csv@12x1");
    cr_expect_eq(figure_of(checked, "points"), 2 * 19);
    cr_expect_lt(figure_of(checked, "p90_error"), 0.05);
    cr_expect_eq(result_table("checked", "validation.csv")->n_rows, 2 * 19);
    assert_contains(read_file("checked/validation.svg"), "mpi allreduce");
}

Test(calibration, a_prediction_is_the_time_that_the_costs_add_up_to)
{
    write_file("plain.yaml",
               "platform: {link_bandwidth: 1GB/s, link_latency: 1us}\ntransport: {stack: ideal}\n");
    write_file("osu.txt", "# OSU MPI Latency Test v7.0\n# Size Latency (us)\n100000 102.00\n200000 101.00\n");
    assert_status(RUN_FAULTLINE("validate", "--platform", "plain.yaml", "--out", "out", "osu.txt"), 0);
    const CsvTable *table = result_table("out", "validation.csv");
    cr_expect_float_eq(csv_table_number(table, 0, "error"), 0, 1e-3);
    cr_expect_float_eq(csv_table_number(table, 1, "error"), 1, 1e-3);
}

Test(calibration, a_file_of_the_users_is_not_overwritten)
{
    write_file("mine.yaml", "platform: {rate: NDR}\n");
    Ran ran = RUN_FAULTLINE("calibrate", "--out", "mine.yaml", "osu.txt");
    assert_status(ran, 2);
    assert_contains(ran.err, "not from faultline calibrate");
    cr_assert_str_eq(read_file("mine.yaml"), "platform: {rate: NDR}\n");
}

Test(calibration, the_abci_preset_predicts_eight_real_nodes)
{
    if (!g_file_test(ABCI, G_FILE_TEST_IS_DIR))
        cr_skip_test("the public data is absent");
    Ran ran =
        RUN_FAULTLINE("validate", "--platform", "abci", "--json", ABCI "osu_allreduce_host_08nodes_4ppn.txt",
                      ABCI "osu_bcast_host_08nodes_4ppn.txt", ABCI "nccl_allreduce_08nodes_4ppn.txt",
                      ABCI "nccl_bcast_08nodes_4ppn.txt");
    cr_expect_eq(figure_of(ran, "points"), 98);
    cr_expect_leq(figure_of(ran, "median_error"), 0.10);
    cr_expect_leq(figure_of(ran, "p90_error"), 0.30);
}
