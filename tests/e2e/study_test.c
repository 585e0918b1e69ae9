#include "sim/base/units.h"
#include "sim/study/measure.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <signal.h>

TestSuite(study, .init = scratch_enter, .fini = scratch_leave);

static void write_outage(void)
{
    write_file("outage.yaml",
               "program: [" TEST_PROGRAM(
                   "stepper") ", 10]\nranks: 4\ncompute: declared\n"
                              "faults: [{kind: link-down, link: 'node1:leaf0', at: 0.45s, for: 1s}]\n");
}

#define SWEEP                                                          \
    "sweep", "outage.yaml", "--vary", "faults.0.for=1s,20s", "--vary", \
        "transport={stack: ucx},{stack: nccl}", "--seeds", "3"

Test(study, a_sweep_gives_the_same_rows_on_one_core_on_two_and_after_a_kill, .timeout = 300)
{
    write_outage();
    assert_status(RUN_FAULTLINE(SWEEP, "-j", "1", "--out", "one"), 0);
    assert_status(RUN_FAULTLINE(SWEEP, "-j", "2", "--out", "two"), 0);
    cr_assert_str_eq(read_file("one/runs.csv"), read_file("two/runs.csv"));

    GPid sweep = start_argv(".", (const char *const[]){FAULTLINE, SWEEP, "-j", "1", "--out", "killed", NULL});
    wait_for_text("killed/runs/1/done", "");
    stop_process(sweep, SIGKILL);
    write_file("killed/runs/1/work/witness", "gone if the run is repeated");
    assert_status(RUN_FAULTLINE(SWEEP, "--out", "killed"), 0);
    cr_assert_str_eq(read_file("one/runs.csv"), read_file("killed/runs.csv"));
    cr_assert(g_file_test("killed/runs/1/work/witness", G_FILE_TEST_EXISTS));

    CsvTable *runs = result_table("one", "runs.csv");
    cr_assert(runs->n_rows == 12 && count_rows(runs, "verdict", "aborted") == 3 &&
              count_rows(runs, "seed", "3") == 4);
    CsvTable *points = result_table("one", "summary.csv");
    int aborted = find_row(points, "finished", "0");
    cr_assert_str_eq(csv_table_text(points, aborted, "transport"), "{stack: ucx}");
    cr_assert_eq(csv_table_number(points, aborted, "time_s_mean"),
                 csv_table_number(points, aborted, "horizon_s"));
    cr_assert_float_eq(csv_table_number(points, aborted, "recovery_time_s_mean"),
                       csv_table_number(points, aborted, "horizon_s") - 0.5, 0.06);
    for (int row = 0; row < points->n_rows; row++)
        cr_assert(row == aborted || csv_table_number(points, row, "goodput_mean") >
                                        csv_table_number(points, aborted, "goodput_mean"));
}

Test(study, a_sweep_shares_one_twin_and_one_compute_profile)
{
    write_outage();
    assert_status(RUN_FAULTLINE("sweep", "outage.yaml", "--set", "compute=measured", "--vary",
                                "faults.0.for=1s,2s", "--seeds", "2", "--out", "out"),
                  0);
    cr_assert_str_eq(g_file_read_link("out/runs/0/baseline", NULL),
                     g_file_read_link("out/runs/2/baseline", NULL));
    assert_status(RUN_FAULTLINE("run", "outage.yaml", "--out", "out"), 2);
    cr_assert_eq(summary_number("out/runs/0", "baseline_time_s"),
                 summary_number("out/runs/1", "baseline_time_s"));
}

Test(study, a_run_that_crashes_or_loops_is_an_outcome_but_a_bad_value_runs_nothing)
{
    write_outage();
    Ran ran = RUN_FAULTLINE("sweep", "outage.yaml", "--vary", "faults.0.for=1s,2", "--out", "out");
    assert_status(ran, 2);
    assert_contains(ran.err, "faults.0.for=2");
    cr_assert_not(g_file_test("out", G_FILE_TEST_EXISTS));
    assert_status(RUN_FAULTLINE("sweep", "outage.yaml", "--no-baseline", "--vary", "program.2=segfault",
                                "--out", "out"),
                  0);
    cr_assert_eq(count_rows(result_table("out", "runs.csv"), "verdict", "crashed"), 1);
    assert_status(RUN_FAULTLINE("sweep", "outage.yaml", "--no-baseline", "--vary", "program.2=spin",
                                "--wall-limit", "0.5s", "--out", "out"),
                  0);
    cr_assert_eq(count_rows(result_table("out", "runs.csv"), "verdict", "hung"), 1);
}

Test(study, intervals_are_students)
{
    /* A standard error of 1 / sqrt(2), and the tables' t of 2.776 for four degrees of freedom. */
    Estimate estimate = measure_estimate((double[]){1, 2, 3, 4, 5}, 5);
    cr_assert_eq(estimate.mean, 3);
    cr_assert_float_eq(estimate.high - 3, 2.776 / G_SQRT2, 1e-3);
}

static double time_in(const json_t *finding, const char *key)
{
    double time_s;
    cr_assert(quantity_parse(QUANTITY_TIME, json_string_value(json_object_get(finding, key)), &time_s, NULL));
    return time_s;
}

Test(study, the_longest_outage_survived_is_the_retry_budget)
{
    write_outage();
    assert_status(RUN_FAULTLINE("search", "outage.yaml", "--set", "transport={timeout: 18, retry_cnt: 7}",
                                "--threshold", "faults.0.for=1s..60s", "--out", "out"),
                  0);
    json_t *finding = json_load_file("out/search.json", 0, NULL);
    double survived_s = time_in(finding, "not_reached_at"), fatal_s = time_in(finding, "reached_at");
    cr_assert_float_eq(fatal_s - survived_s, 0.001, 1e-6);
    /* The last of seven retries must find the link trained and routed. */
    cr_assert_float_eq(survived_s, 7 * 4.096e-6 * (1 << 18), 0.3);
    assert_status(RUN_FAULTLINE("run", "out/minimal.yaml", "--out", "again"), 1);
}

Test(study, a_search_finds_and_shrinks_two_faults_that_harm_only_together)
{
    assert_status(RUN_FAULTLINE("search", "-n", "32", "--set", "compute=declared", "--goal", "hung", "--try",
                                "latency-spike link=node*:* add=10us..10ms", "--out", "out", "--",
                                TEST_PROGRAM("fragile"), "replicas"),
                  0);
    char *faults = json_dumps(json_object_get(json_load_file("out/search.json", 0, NULL), "faults"), 0);
    assert_contains(faults, "node7:");
    assert_contains(faults, "node22:");
    /* Each answer is due within 2 ms, there and back. */
    cr_assert(g_regex_match_simple("add=10\\d\\dus.*add=10\\d\\dus", faults, 0, 0), "%s", faults);
}
