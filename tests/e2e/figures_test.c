/* The summary's figures for programs that poll, freeze or count their steps in their own way. Steps take
 * 100 ms. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(figures, .init = scratch_enter, .fini = scratch_leave);

#define HABITS "--", TEST_PROGRAM("habits")
#define STEPPER "--", TEST_PROGRAM("stepper"), "30"
#define RUN_FOUR(...) \
    RUN_FAULTLINE("run", "-n", "4", "--set", "compute=declared", "--out", "out", __VA_ARGS__)
#define RESTART "--set", "recovery={policy: restart, detect_delay: 1s, restart_delay: 2s}"

static void assert_figure(const char *key, double expected)
{
    double value = summary_number("out", key);
    cr_assert_float_eq(value, expected, 0.01 * expected, "%s is %g, not %g", key, value, expected);
}

Test(figures, a_job_that_polls_until_the_time_limit_is_down)
{
    assert_status(RUN_FOUR("--set", "time_limit=10s", "--fault", "message-drop rank=1 call=barrier nth=10",
                           HABITS, "spin"),
                  1);
    assert_figure("availability", 1.0 / 10);
}

Test(figures, a_job_that_works_until_the_time_limit_is_up)
{
    assert_status(RUN_FOUR("--set", "time_limit=2.05s", HABITS, "spin"), 1);
    assert_figure("availability", 1);
    assert_status(RUN_FOUR("--set", "time_limit=2.05s", STEPPER), 1);
    assert_contains(summary_text("out", "reason"), "rank 0 is computing");
}

Test(figures, naps_between_tests_do_not_hide_a_hang)
{
    assert_status(RUN_FOUR("--fault", "rank-freeze rank=1 at=1.05s", HABITS, "nap"), 1);
    cr_assert_str_eq(summary_text("out", "verdict"), "hung");
    cr_assert_lt(summary_number("out", "time_s"), 1300);
    assert_status(RUN_FOUR("--fault", "rank-freeze rank=1 at=1.05s for=30min", HABITS, "nap"), 0);
}

Test(figures, a_freeze_is_a_stall_that_outlasts_a_link_outage_within_it)
{
    assert_status(RUN_FOUR("--fault", "rank-freeze rank=1 at=1.05s for=7s", "--fault",
                           "link-down link=node2:leaf1 at=1.05s for=1s", STEPPER),
                  0);
    assert_figure("stall_s", 7);
    assert_figure("availability", 3.0 / 10);
}

Test(figures, steps_that_go_on_without_a_frozen_rank_are_no_stall)
{
    assert_status(RUN_FOUR("--fault", "rank-freeze rank=1 at=1.05s for=1s", HABITS, "leader"), 0);
    cr_assert_leq(summary_number("out", "stall_s"), 0.1);
}

Test(figures, a_counter_that_starts_again_is_summed)
{
    assert_status(RUN_FOUR("--fault", "rank-freeze rank=1 at=1.05s for=1s", HABITS, "epochs"), 0);
    assert_figure("steps", 30);
    assert_figure("recovery_time_s", 1.05);
    assert_status(RUN_FOUR("--fault", "rank-crash rank=1 at=2.55s", HABITS, "epochs"), 1);
    assert_figure("goodput", 2.5 / 2.551);
}

Test(figures, a_remark_on_a_step_is_not_counted)
{
    assert_status(RUN_FOUR(HABITS, "remarks"), 0);
    assert_figure("steps", 30);
}

Test(figures, the_steps_of_the_users_own_checkpoint_are_not_counted)
{
    assert_status(RUN_FOUR("--", TEST_PROGRAM("stepper"), "20"), 0);
    cr_assert_eq(rename("out/work/checkpoint", "checkpoint"), 0);
    assert_status(RUN_FOUR(STEPPER), 0);
    assert_figure("steps", 10);
    assert_figure("samples_per_s", 500);
    assert_status(RUN_FOUR("--fault", "rank-crash rank=1 at=0.55s", STEPPER), 1);
    assert_figure("goodput", 0.5 / 0.551);
}

Test(figures, bytes_count_when_they_arrive)
{
    assert_status(
        RUN_FAULTLINE("run", "-n", "2", "--set", "compute=declared", "--out", "out", HABITS, "stream"), 0);
    CsvTable *throughput = result_table("out", "throughput.csv");
    cr_assert_eq(throughput->n_rows, 30);
    for (int row = 0; row < throughput->n_rows; row++)
        cr_assert_float_eq(csv_table_number(throughput, row, "comm_bytes_per_s") *
                               csv_table_number(throughput, row, "step_time_s"),
                           1 << 20, 1);
}

Test(figures, a_restart_of_a_silent_program_leaves_its_steps_unknown)
{
    Ran ran = RUN_FOUR(RESTART, "--fault", "rank-crash rank=1 at=1.55s", STEPPER, "quiet");
    assert_contains(ran.err, "no running count");
    cr_assert(isnan(summary_number("out", "steps")));
    cr_assert(isnan(summary_number("out", "recovery_time_s")));
    assert_figure("goodput", 3 / 5.551);
}

Test(figures, a_measured_run_with_a_restart_repeats_in_every_file)
{
    assert_status(RUN_FAULTLINE("run", "-n", "4", "--out", "out", RESTART, "--fault",
                                "rank-crash rank=1 at=1.55s", STEPPER),
                  0);
    cr_assert_gt(summary_number("out", "unseen_bursts"), 0);
    cr_assert_eq(summary_number("out/baseline", "unseen_bursts"), 0);
    assert_status(RUN_FAULTLINE("run", "out/scenario.yaml", "--out", "again"), 0);
    assert_status(RUN("diff", "-r", "out", "again"), 0);
}

Test(figures, corruption_in_a_trace_is_watched_in_the_twin)
{
    write_file("trace.csv", "start_s,kind,target,element,bit\n1,bit-flip,rank1,0,50\n");
    assert_status(RUN_FOUR("--fault", "trace file=trace.csv", STEPPER, "quiet"), 0);
    cr_assert_str_eq(summary_text("out", "verdict"), "wrong-result");
    cr_assert_str_neq(summary_text("out/baseline", "result_digest"), "");
}

Test(figures, an_unknown_leader_is_refused_before_anything_runs)
{
    Ran ran = RUN_FOUR("--fault", "rank-crash rank=1 at=1s id=first", "--fault",
                       "rank-crash rank=2 after=frist", STEPPER);
    assert_status(ran, 2);
    assert_contains(ran.err, "did you mean 'first'");
    cr_assert_not(g_file_test("out", G_FILE_TEST_EXISTS));
}
