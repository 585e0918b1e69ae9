#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(mitigation, .init = scratch_enter, .fini = scratch_leave);

/* Two stages of four nodes, and four spares. A step takes about 0.1 s. */
#define JOB                                                                                                  \
    "program: [train-llm, --pipeline-parallel=2, --batch=32, --steps=100, --checkpoint-every=0]\nranks: 8\n" \
    "payload: timing-only\nplatform: {tree: '2;2,6;1,2;1,1'}\ntransport: {stack: ideal}\n"                   \
    "collectives: {allreduce: ring}\nmitigation: {validation_time: 0.5s, swap_time: 1s, restart_time: 3s}\n"
#define STRAGGLER "straggler node=node1 slowdown=3 step=20"
#define CONGESTION "congestion link=leaf1:spine0 flows=30 step=20"

static void run_policy(const char *policy, const char *fault)
{
    write_file("job.yaml", JOB);
    assert_status(RUN_FAULTLINE("run", "job.yaml", "--no-baseline", "--out", policy, "--fault", fault,
                                "--set", g_strconcat("mitigation.policy=", policy, NULL)),
                  0);
}

static double event_s(const char *folder, const char *event)
{
    CsvTable *events = result_table(folder, "recovery.csv");
    cr_assert_eq(count_rows(events, "event", event), 1, "%s",
                 read_file(g_strconcat(folder, "/recovery.csv", NULL)));
    return csv_table_number(events, find_row(events, "event", event), "time_s");
}

/* Over that of a step before the fault. */
static double last_step_ratio(const char *folder)
{
    CsvTable *steps = result_table(folder, "throughput.csv");
    return csv_table_number(steps, steps->n_rows - 1, "step_time_s") /
           csv_table_number(steps, 10, "step_time_s");
}

Test(mitigation, validation_names_the_straggler_and_costs_its_pause)
{
    run_policy("none", STRAGGLER);
    run_policy("wait", STRAGGLER);
    assert_contains(read_file("wait/recovery.csv"), "found slow: node1");
    cr_assert_float_eq(summary_number("wait", "time_s") - summary_number("none", "time_s"), 0.5, 1e-3);
    cr_assert_eq(summary_number("wait", "mitigation_s"), 0.5);
}

Test(mitigation, a_spare_restores_the_pace_and_is_not_blamed)
{
    run_policy("restart", STRAGGLER);
    cr_assert_float_eq(event_s("restart", "relaunch") - event_s("restart", "validate"), 3, 1e-6);
    cr_assert_float_eq(last_step_ratio("restart"), 1, 0.02);
    run_policy("payback", STRAGGLER);
    cr_assert_float_eq(last_step_ratio("payback"), 1, 0.02);
    assert_contains(read_file("payback/recovery.csv"), "node8 replaces node1");
    Ran diagnosis = RUN_FAULTLINE("diagnose", "payback");
    assert_contains(diagnosis.out, "1. node1: straggler");
    cr_assert_null(strstr(diagnosis.out, " 2. "), "%s", diagnosis.out);
}

Test(mitigation, a_swap_takes_the_ring_off_a_congested_link)
{
    run_policy("none", CONGESTION);
    run_policy("swap", CONGESTION);
    cr_assert_gt(last_step_ratio("none"), 2);
    cr_assert_lt(last_step_ratio("swap"), 0.75 * last_step_ratio("none"));
}

Test(mitigation, payback_swaps_at_once_for_a_link_but_watches_a_straggler_again)
{
    run_policy("payback", CONGESTION);
    CsvTable *events = result_table("payback", "recovery.csv");
    double first_validation_s = csv_table_number(events, find_row(events, "event", "validate"), "time_s");
    cr_assert_float_eq(event_s("payback", "swap") - first_validation_s, 1, 1e-6);
    run_policy("payback", STRAGGLER);
    cr_assert_gt(event_s("payback", "swap") - event_s("payback", "validate"), 2);
}

/* The ring leaves leaf0 through spine0, and so would its edge to node8, the first spare. */
Test(mitigation, payback_picks_a_spare_that_keeps_ring_edges_apart)
{
    write_file("job.yaml", JOB);
    assert_status(RUN_FAULTLINE("run", "job.yaml", "--no-baseline", "--out", "run", "--fault", STRAGGLER,
                                "--set", "mitigation.policy=payback", "--set", "platform.tree=2;4,3;1,4;1,1",
                                "--set", "program.1=--pipeline-parallel=1"),
                  0);
    assert_contains(read_file("run/recovery.csv"), "node9 replaces node1");
    cr_assert_float_eq(last_step_ratio("run"), 1, 0.02);
}

Test(mitigation, falcon_restarts_once_it_has_lost_the_cost_of_a_restart)
{
    run_policy("none", STRAGGLER);
    run_policy("falcon", STRAGGLER);
    double lost_share = 1 - 1 / last_step_ratio("none");
    double slow_s = event_s("falcon", "relaunch") - 3 - event_s("falcon", "validate");
    cr_assert_float_eq(slow_s * lost_share, 3, 0.5);
    cr_assert_float_eq(last_step_ratio("falcon"), 1, 0.02);
}

Test(mitigation, moving_ranks_leaves_the_numbers_unchanged)
{
    write_file(
        "job.yaml",
        "program: [train-mlp, --steps=40]\nranks: 4\nplatform: {tree: '2;2,3;1,2;1,1'}\n"
        "mitigation: {policy: restart}\nfaults: [{kind: straggler, node: node1, slowdown: 3, step: 20}]\n");
    if (!g_file_test("/usr/share/datasets/fashion-mnist", G_FILE_TEST_IS_DIR))
        cr_skip_test("no Fashion-MNIST");
    assert_status(RUN_FAULTLINE("run", "job.yaml", "--out", "run"), 0);
    event_s("run", "relaunch");
    cr_assert_eq(summary_number("run", "metrics.loss"), summary_number("run", "baseline_metrics.loss"));
}
