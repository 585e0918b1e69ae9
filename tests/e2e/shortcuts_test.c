#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(shortcuts, .init = scratch_enter, .fini = scratch_leave);

enum { FEWEST_RANKS = 96, N_SEEDS = 12 };

#define ONE_OF(random, ...) \
    ((const char *const[]){ \
        __VA_ARGS__})[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

static char *random_scenario(int seed, bool only_rings)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "program: ['%s', %d, %s]\ncompute: declared\n", TEST_PROGRAM("collective_mix"),
                    seed, only_rings ? "rings" : "any");
    g_string_append_printf(text, "ranks: %s\n", only_rings ? "96" : ONE_OF(random, "128", "144", "256"));
    g_string_append_printf(text, "collectives: {%s}\n",
                           only_rings
                               ? "allreduce: ring, allgather: ring, reduce_scatter: ring"
                               : ONE_OF(random, "selector: openmpi", "selector: openmpi-5", "selector: nccl",
                                        "allreduce: rabenseifner", "allreduce: hierarchical"));
    g_string_append_printf(text, "transport: {stack: %s, timeout: 6}\n",
                           ONE_OF(random, "ucx", "ucx", "nccl", "ideal"));
    g_string_append_printf(text, "platform: {tree: '2;8,32;1,%s;1,1', ", ONE_OF(random, "8", "8", "4"));
    g_string_append_printf(text, "ranks_per_node: %s, link_training: 10us}\n", ONE_OF(random, "1", "1", "4"));
    if (g_rand_boolean(random)) {
        g_string_append_printf(text, "faults: [{%s, ",
                               ONE_OF(random, "kind: link-degrade, link: 'node3:leaf0', width: 1x",
                                      "kind: latency-spike, link: 'node9:leaf1', add: 5us",
                                      "kind: node-crash, node: node5",
                                      "kind: link-down, link: 'node2:leaf0'"));
        g_string_append_printf(text, "at: %dus, for: 200us}]\n", g_rand_int_range(random, 0, 600));
    }
    return g_string_free(text, false);
}

/* Over the rows of the last time. */
static double column_sum(const char *folder, const char *file, const char *column)
{
    CsvTable *table = result_table(folder, file);
    double sum = 0;
    for (int row = 0; row < table->n_rows; row++)
        if (csv_table_number(table, row, "time_s") == csv_table_number(table, table->n_rows - 1, "time_s"))
            sum += csv_table_number(table, row, column);
    return sum;
}

static double bytes_on_links(const char *folder)
{
    return column_sum(folder, "ports.csv", "PortXmitData");
}

static void compare_finished_runs(const char *scenario)
{
    double end_s = summary_number("off", "time_s");
    for (int rank = 0; rank < FEWEST_RANKS; rank += 5) {
        char *on = program_output("on", rank);
        char *off = program_output("off", rank);
        cr_assert_eq(strtoul(on, &on, 10), strtoul(off, &off, 10), "rank %d's data in\n%s", rank, scenario);
        cr_expect_float_eq(strtod(on, NULL), strtod(off, NULL), end_s / 100,
                           "rank %d ended at%s, not%s in\n%s", rank, on, off, scenario);
    }
    if (end_s < 0.01)
        cr_assert_float_eq(bytes_on_links("on"), bytes_on_links("off"), bytes_on_links("off") / 100, "%s",
                           scenario);
}

/* Set SHORTCUT_SEEDS to try more. */
static void compare_random_scenarios(bool only_rings)
{
    const char *wanted = g_getenv("SHORTCUT_SEEDS");
    int n_seeds = wanted ? (int)strtol(wanted, NULL, 10) : N_SEEDS;
    int n_leapt = 0;
    for (int seed = 1; seed <= n_seeds; seed++) {
        const char *scenario = random_scenario(seed, only_rings);
        write_file("mix.yaml", scenario);
        Ran on = RUN_FAULTLINE("run", "mix.yaml", "--no-baseline", "--out", "on");
        cr_assert_leq(on.status, 1, "%s%s", scenario, on.err);
        assert_status(
            RUN_FAULTLINE("run", "mix.yaml", "--no-baseline", "--set", "shortcuts=false", "--out", "off"),
            on.status);
        cr_assert_str_eq(summary_text("on", "verdict"), summary_text("off", "verdict"), "%s", scenario);
        cr_assert(isnan(summary_number("off", "leapt_messages")));
        n_leapt += summary_number("on", "leapt_messages") > 0;
        if (on.status == 0)
            compare_finished_runs(scenario);
    }
    cr_assert_geq(n_leapt, n_seeds / 2);
}

Test(shortcuts, change_no_data_or_verdict_of_rings_and_no_time_by_more_than_a_percent)
{
    compare_random_scenarios(true);
}

Test(shortcuts, nor_of_other_repeated_calls)
{
    compare_random_scenarios(false);
}

/* Runs the benchmark's loop of jittered allreduces with shortcuts on and off. */
static void run_both_ways(const char *ranks, const char *algorithm, const char *bytes, const char *fault)
{
    const char *untouched = strtod(bytes, NULL) > 1e6 ? ", untouched" : "";
    write_file("loop.yaml",
               g_strdup_printf("program: ['%s/tests/benchmarks/patterns', allreduce, %s, 12%s]\n"
                               "ranks: %s\ncompute: declared\npayload: timing-only\n"
                               "platform: {tree: '2;16,8;1,16;1,1'}\ncollectives: {allreduce: %s}\n",
                               BUILD_DIR, bytes, untouched, ranks, algorithm));
    assert_status(RUN_FAULTLINE("run", "loop.yaml", "--no-baseline", "--fault", fault, "--out", "on"), 0);
    assert_status(RUN_FAULTLINE("run", "loop.yaml", "--no-baseline", "--fault", fault, "--out", "off",
                                "--set", "shortcuts=false"),
                  0);
    cr_assert_gt(summary_number("on", "leapt_messages"), 0);
    cr_assert_str_eq(summary_text("on", "verdict"), summary_text("off", "verdict"));
    cr_assert_float_eq(summary_number("on", "time_s") / summary_number("off", "time_s"), 1, 0.001);
}

Test(shortcuts, miss_no_fault_that_is_briefer_than_a_round)
{
    const char *spike = "latency-spike link=node3:leaf0 add=20ms at=405ms for=12ms";
    run_both_ways("128", "rabenseifner", "268435456", spike);
    cr_assert_gt(summary_number("on", "fault_hits"), 0);
    run_both_ways("4", "ring", "268435456", spike);
    cr_assert_gt(summary_number("on", "fault_hits"), 0);
}

Test(shortcuts, keep_the_symptoms_of_a_slow_link)
{
    run_both_ways("32", "ring", "268435456", "link-degrade link=node3:leaf0 width=1x");
    double wait_ticks = column_sum("off", "ports.csv", "PortXmitWait");
    cr_assert_gt(wait_ticks, 0);
    cr_assert_float_eq(column_sum("on", "ports.csv", "PortXmitWait") / wait_ticks, 1, 0.01);
}

Test(shortcuts, count_the_wait_for_a_straggler_as_waiting)
{
    const char *const ranks[] = {"128", "8"}, *const algorithms[] = {"recursive-doubling", "ring"};
    for (int i = 0; i < 2; i++) {
        run_both_ways(ranks[i], algorithms[i], "64", "straggler rank=3 slowdown=1000");
        cr_assert_float_eq(column_sum("on", "ranks.csv", "wait_s") / column_sum("off", "ranks.csv", "wait_s"),
                           1, 0.01);
    }
}

Test(shortcuts, leave_a_hang_as_it_is)
{
    char *whys[2];
    for (int i = 0; i < 2; i++) {
        Ran ran = RUN_FAULTLINE("run", "-n", "128", "--no-baseline", "--out", i ? "on" : "off", "--set",
                                "compute=declared", "--set", i ? "shortcuts=true" : "shortcuts=false", "--",
                                TEST_PROGRAM("mpi_mishaps"), "desert");
        assert_status(ran, 1);
        whys[i] = g_strndup(strstr(ran.out, "no rank"), strcspn(strstr(ran.out, "no rank"), "\n"));
    }
    cr_assert_gt(summary_number("on", "leapt_messages"), 0);
    cr_assert_str_eq(whys[1], whys[0]);
    cr_assert_float_eq(summary_number("on", "time_s") / summary_number("off", "time_s"), 1, 0.01);
}
