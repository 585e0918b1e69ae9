/* stepper's steps take 100 ms and its checkpoints follow every tenth, so each figure here is worked out by
 * hand. */
#include "sim/base/paths.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <signal.h>

TestSuite(run, .init = scratch_enter, .fini = scratch_leave);

#define STEPPER TEST_PROGRAM("stepper")
#define RUN_DECLARED(...) \
    RUN_FAULTLINE("run", "-n", "4", "--set", "compute=declared", "--out", "out", __VA_ARGS__)
#define RESTART "--set", "recovery={policy: restart, detect_delay: 1s, restart_delay: 2s}"

static void assert_near(double value, double expected)
{
    cr_assert_float_eq(value, expected, 0.005 * fabs(expected), "%g is not near %g", value, expected);
}

static void assert_verdict(Ran ran, int status, const char *verdict)
{
    assert_status(ran, status);
    cr_assert_str_eq(summary_text("out", "verdict"), verdict);
    assert_contains(ran.out, verdict);
}

static void assert_same_files(const char *one, const char *other)
{
    assert_status(RUN("diff", "-r", one, other), 0);
}

Test(run, a_healthy_run_gives_a_row_for_each_step)
{
    Ran ran = RUN_DECLARED("--", STEPPER, "20");
    assert_verdict(ran, 0, "completed");
    assert_contains(ran.out, "communication");
    cr_assert_not(g_file_test("out/baseline", G_FILE_TEST_EXISTS));
    CsvTable *throughput = result_table("out", "throughput.csv");
    cr_assert_eq(throughput->n_rows, 20);
    for (int row = 0; row < 20; row++) {
        cr_assert_eq(csv_table_number(throughput, row, "step"), row + 1);
        assert_near(csv_table_number(throughput, row, "time_s"), 0.1 * (row + 1));
        assert_near(csv_table_number(throughput, row, "samples_per_s"), 500);
    }
    cr_assert_eq(count_rows(result_table("out", "convergence.csv"), "metric", "loss"), 2 * 20);
    assert_near(summary_number("out", "metrics.loss"), pow(0.9, 20));
    cr_assert_eq(summary_number("out", "availability"), 1);
    assert_contains(program_output("out", 1), "step=20 loss=1.12157");
}

Test(run, a_crash_just_before_a_checkpoint_resumes_from_the_one_before)
{
    assert_verdict(RUN_DECLARED(RESTART, "--fault", "node-crash node=node0 at=1.999s", "--", STEPPER, "30"),
                   0, "recovered");
    /* 1.999 s of work, 1 s to detect, 2 s to restart, and steps 11 to 30. */
    assert_near(summary_number("out", "time_s"), 6.999);
    cr_assert_eq(summary_number("out", "attempts"), 2);
    cr_assert_eq(summary_number("out", "steps"), 30);
    cr_assert_eq(summary_number("out", "lost_steps"), 9);
    assert_near(summary_number("out", "slowdown"), 6.999 / 3);
    assert_near(summary_number("out", "goodput"), 3 / 6.999);
    assert_near(summary_number("out", "availability"), 3.999 / 6.999);
    assert_near(summary_number("out", "recovery_time_s"), 1 + 2 + 10 * 0.1);
    cr_assert_eq(summary_number("out", "metrics.loss"), summary_number("out", "baseline_metrics.loss"));
    CsvTable *throughput = result_table("out", "throughput.csv");
    cr_assert_eq(csv_table_number(throughput, find_row(throughput, "attempt", "2"), "step"), 11);
    CsvTable *recovery = result_table("out", "recovery.csv");
    int abort = find_row(recovery, "event", "abort"), restart = find_row(recovery, "event", "restart");
    cr_assert(abort >= 0 && abort < restart && restart < find_row(recovery, "event", "resume"));
    CsvTable *faults = result_table("out", "faults.csv");
    cr_assert(faults->n_rows == 1 && csv_table_number(faults, 0, "start_s") == 1.999 &&
              csv_table_number(faults, 0, "hits") > 0);
}

Test(run, without_a_restart_the_job_aborts_and_has_no_slowdown)
{
    assert_verdict(RUN_DECLARED("--set", "recovery.detect_delay=1s", "--fault",
                                "node-crash node=node2 at=0.55s", "--", STEPPER, "30"),
                   1, "aborted");
    cr_assert(json_is_null(summary_value("out", "slowdown")) &&
              json_is_null(summary_value("out", "recovery_time_s")));
    assert_near(summary_number("out", "goodput"), 0.5 / 1.55);
}

Test(run, the_verdict_follows_what_the_fault_did)
{
    assert_verdict(RUN_DECLARED("--fault", "latency-spike add=20ms", "--", STEPPER, "10"), 0, "slowed");
    assert_verdict(RUN_DECLARED("--fault", "latency-spike add=1us", "--", STEPPER, "10"), 0, "unaffected");
    assert_verdict(RUN_DECLARED("--no-baseline", "--fault", "latency-spike add=20ms", "--", STEPPER, "10"), 0,
                   "completed");
    assert_verdict(RUN_DECLARED("--fault", "latency-spike add=1us", "--", STEPPER, "10", "deadlock"), 1,
                   "baseline-failed");
    Ran ran = RUN_DECLARED("--fault", "latency-spike add=1ms at=1h", "--", STEPPER, "10");
    assert_verdict(ran, 0, "not-injected");
    assert_contains(ran.err, "touched nothing");
}

Test(run, a_program_that_fails_is_named_with_its_rank)
{
    Ran ran = RUN_DECLARED("--", STEPPER, "10", "deadlock");
    assert_verdict(ran, 1, "hung");
    assert_contains(ran.out, "rank 1 waits in MPI_Recv for rank 0");
    ran = RUN_DECLARED("--", STEPPER, "10", "segfault");
    assert_verdict(ran, 1, "crashed");
    assert_contains(ran.out, "rank 1 ");
    ran = RUN_DECLARED("--wall-limit", "0.5s", "--", STEPPER, "10", "spin");
    assert_verdict(ran, 1, "hung");
    assert_contains(ran.out, "--wall-limit");
}

Test(run, the_saved_scenario_reruns_to_the_same_bytes_with_measured_compute)
{
    assert_status(RUN_FAULTLINE("run", "-n", "4", RESTART, "--fault", "node-crash node=node1 at=1.45s",
                                "--out", "first", "--", STEPPER, "20"),
                  0);
    char *profile = read_file("first/compute.profile");
    assert_status(RUN_FAULTLINE("run", "first/scenario.yaml", "--out", "second"), 0);
    assert_status(RUN_FAULTLINE("run", "first/scenario.yaml", "--out", "third"), 0);
    cr_assert_str_eq(read_file("first/compute.profile"), profile);
    assert_same_files("first/throughput.csv", "second/throughput.csv");
    assert_same_files("first/baseline/stdout.log", "second/baseline/stdout.log");
    assert_same_files("second", "third");
}

Test(run, bad_input_runs_nothing_and_loses_nothing)
{
    write_file("run.yaml", "ranks: 4\nfaults:\n  - {kind: node-crash, node: node1, at: 2}\n");
    Ran ran = RUN_FAULTLINE("run", "run.yaml", "--out", "out");
    assert_status(ran, 2);
    assert_contains(ran.err, "run.yaml:3:41: at: '2' needs a unit");
    cr_assert_not(g_file_test("out", G_FILE_TEST_EXISTS));

    assert_status(RUN_DECLARED("--", STEPPER, "1"), 0);
    write_file("out/thesis.tex", "mine");
    ran = RUN_DECLARED("--", STEPPER, "2");
    assert_status(ran, 2);
    assert_contains(ran.err, "thesis.tex");
    cr_assert_str_eq(read_file("out/thesis.tex"), "mine");
    cr_assert_eq(summary_number("out", "steps"), 1);
}

/* Each process of a run has its current folder where the run was started, or below. */
static int count_processes_in(const char *folder)
{
    g_autofree char *inside = g_canonicalize_filename(folder, NULL);
    g_auto(GStrv) processes = paths_list("/proc", "");
    int count = 0;
    for (char **process = processes; *process; process++) {
        g_autofree char *link = g_strdup_printf("/proc/%s/cwd", *process);
        g_autofree char *current = g_file_read_link(link, NULL);
        count += current && g_str_has_prefix(current, inside);
    }
    return count;
}

Test(run, ctrl_c_keeps_the_rows_so_far_and_no_signal_leaves_a_process, .timeout = 120)
{
    const int signals[] = {SIGINT, SIGKILL};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        write_file("here/.keep", "");
        const char *argv[] = {FAULTLINE, "run",   "-n", "4",    "--out", i ? "killed" : "stopped",
                              "--",      STEPPER, "10", "spin", NULL};
        GPid supervisor = start_argv("here", argv);
        wait_for_text(i ? "here/killed/throughput.csv" : "here/stopped/throughput.csv", ",1,4,");
        cr_assert_gt(count_processes_in("here"), 1);
        cr_assert_eq(stop_process(supervisor, signals[i]), 128 + signals[i]);
        while (count_processes_in("here") > 0)
            g_usleep(10000);
    }
    cr_assert_str_eq(summary_text("here/stopped", "verdict"), "interrupted");
    cr_assert_geq(result_table("here/stopped", "throughput.csv")->n_rows, 4);
}

Test(run, the_demo_shows_three_faults_and_ends_with_the_healthy_loss)
{
    assert_verdict(RUN_FAULTLINE("demo", "--out", "out"), 0, "recovered");
    CsvTable *faults = result_table("out", "faults.csv");
    cr_assert_eq(faults->n_rows, 3);
    cr_assert_eq(count_rows(faults, "hits", "0"), 0);
    CsvTable *recovery = result_table("out", "recovery.csv");
    cr_assert(count_rows(recovery, "event", "reroute") > 0 && count_rows(recovery, "event", "restart") == 1);
    cr_assert_gt(summary_number("out", "lost_steps"), 0);
    cr_assert_eq(summary_number("out", "metrics.loss"), summary_number("out", "baseline_metrics.loss"));
    assert_contains(read_file("out/report.html"), "<svg");
}

Test(run, a_rerouted_link_leaves_the_loss_as_it_was_and_two_runs_give_the_same_bytes)
{
    write_file("run.yaml", "program: [train-mlp, --steps, 30]\nranks: 4\nplatform: {tree: '2;2,2;1,2;1,1'}\n"
                           "faults: [{kind: link-down, link: 'leaf0:spine1', at: 0.2s}]\n");
    assert_verdict(RUN_FAULTLINE("run", "run.yaml", "--out", "out"), 0, "recovered");
    cr_assert_gt(summary_number("out", "reroutes"), 0);
    cr_assert_eq(summary_number("out", "metrics.loss"), summary_number("out", "baseline_metrics.loss"));
    assert_status(RUN_FAULTLINE("run", "run.yaml", "--out", "again"), 0);
    assert_same_files("out", "again");
}
