#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

#define RUN_JOB(...) RUN_FAULTLINE("run", "--out", "out", "--set", "compute=declared", __VA_ARGS__)
#define RESTARTING "--set", "recovery.policy=restart"
#define SIX_NODES "--set", "platform.tree=2;3,2;1,3;1,1"
#define STEPPER(...) "--", TEST_PROGRAM("stepper"), __VA_ARGS__
#define HOARDER(...) "--", TEST_PROGRAM("hoarder"), __VA_ARGS__
#define SMALL_TRAINING "--steps", "30", "--batch", "32", "--hidden", "8", "--device-flops", "3e6"

TestSuite(recovery, .init = scratch_enter, .fini = scratch_leave);

static void assert_figure(const char *key, double expected, double tolerance)
{
    double value = summary_number("out", key);
    cr_assert(fabs(value - expected) <= tolerance, "%s is %.9g, not %.9g", key, value, expected);
}

static const char *last_detail(const char *event)
{
    CsvTable *table = result_table("out", "recovery.csv");
    for (int row = table->n_rows - 1; row >= 0; row--)
        if (g_str_equal(csv_table_text(table, row, "event"), event))
            return csv_table_text(table, row, "detail");
    return "";
}

/* Nothing slows the steps in these runs, so the outages are all that they lose. */
static void assert_time_adds_up(void)
{
    CsvTable *table = result_table("out", "recovery.csv");
    const char *const phases[] = {"stall_s", "detection_s", "restart_s", "reload_s", "repeat_s"};
    double lost_s = 0, time_s = summary_number("out", "time_s");
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
        double sum_s = 0;
        for (int row = 0; row < table->n_rows; row++)
            sum_s += fmax(0, csv_table_number(table, row, phases[i]));
        assert_figure(phases[i], sum_s, 1e-6);
        lost_s += sum_s;
    }
    assert_figure("baseline_time_s", time_s - lost_s, 2e-3);
    assert_figure("availability", 1 - (lost_s - summary_number("out", "repeat_s")) / time_s, 1e-6);
    assert_figure("goodput", (time_s - lost_s - summary_number("out/baseline", "checkpoint_s")) / time_s,
                  1e-3);
}

Test(recovery, an_outage_is_split_into_its_phases)
{
    assert_status(RUN_JOB("-n", "4", RESTARTING, "--set", "recovery.detect_delay=2s", "--set",
                          "recovery.node_storage_bandwidth=64B/s", "--fault",
                          "node-crash node=node2 at=1.68s", STEPPER("30")),
                  0);
    assert_figure("detection_s", 2, 1e-3);
    assert_figure("restart_s", 30, 1e-3);
    assert_figure("reload_s", 16.0 / 64, 1e-3);
    assert_figure("repeat_s", 0.43, 1e-3);
    assert_time_adds_up();
}

Test(recovery, faults_during_recovery_and_stalls_add_up)
{
    assert_status(RUN_JOB("-n", "4", RESTARTING, "--set", "recovery.detect_delay=2s", "--set",
                          "recovery.restart_delay=5s", "--fault", "node-crash node=node2 at=0.55s for=1s",
                          "--fault", "node-crash node=node0 at=7.8s for=1s", "--fault",
                          "node-crash node=node1 at=16.33s for=1s", "--fault",
                          "link-down link=node1:leaf0 at=24.5s for=2s", STEPPER("30")),
                  0);
    assert_figure("attempts", 4, 0);
    cr_assert_gt(summary_number("out", "stall_s"), 2);
    assert_time_adds_up();
}

Test(recovery, a_spare_stands_in_and_a_repaired_node_becomes_the_spare)
{
    assert_status(RUN_JOB("-n", "4", SIX_NODES, RESTARTING, "--set", "recovery.spares=1", "--fault",
                          "node-crash node=node1 at=1s for=100s", "--fault",
                          "node-crash node=node2 at=41s for=1h", STEPPER("40")),
                  0);
    assert_contains(read_file("out/recovery.csv"), "node4 replaces node1");
    cr_assert_str_eq(last_detail("restart"), "node1 replaces node2");
    assert_figure("time_s", 104, 2);
}

Test(recovery, a_restart_avoids_a_node_that_the_fabric_cannot_reach)
{
    assert_status(RUN_JOB("-n", "4", SIX_NODES, RESTARTING, "--fault", "link-down link=node1:leaf0 at=1s",
                          STEPPER("20")),
                  0);
    cr_assert_str_eq(last_detail("restart"), "node4 replaces node1");
    assert_status(RUN_JOB("-n", "6", SIX_NODES, RESTARTING, "--fault", "link-down link=node1:leaf0 at=1s",
                          STEPPER("20")),
                  1);
    assert_contains(summary_text("out", "reason"), "never came back");
}

Test(recovery, the_job_is_given_up_after_the_last_attempt)
{
    assert_status(
        RUN_JOB("-n", "4", RESTARTING, "--set", "recovery.max_attempts=3", STEPPER("20", "segfault")), 1);
    assert_figure("attempts", 3, 0);
    assert_contains(last_detail("unrecovered"), "restart 60 s");
}

Test(recovery, port_counters_go_on_across_attempts)
{
    assert_status(RUN_JOB("-n", "4", RESTARTING, "--fault", "node-crash node=node3 at=2.55s", STEPPER("30")),
                  0);
    CsvTable *ports = result_table("out", "ports.csv");
    double most[3] = {0};
    for (int row = 0; row < ports->n_rows; row++) {
        int attempt = (int)csv_table_number(ports, row, "attempt");
        most[attempt] = fmax(most[attempt], csv_table_number(ports, row, "PortXmitData"));
    }
    cr_assert_gt(most[1], 0);
    cr_assert_gt(most[2], most[1], "the second attempt sends less than the first");
}

Test(recovery, the_watchdog_turns_a_hang_into_an_abort)
{
    assert_status(RUN_JOB("-n", "4", "--set", "recovery.watchdog=10min", STEPPER("20", "deadlock")), 1);
    cr_assert_str_eq(summary_text("out", "verdict"), "aborted");
    assert_contains(summary_text("out", "reason"), "watchdog");
    assert_figure("time_s", 600.6, 1e-3);
    assert_figure("detection_s", 600, 1e-3);
    assert_status(RUN_JOB("-n", "4", "--set", "recovery.watchdog=10ms", STEPPER("20")), 0);
}

Test(recovery, storage_time_follows_the_tighter_bandwidth)
{
    assert_status(RUN_JOB("-n", "4", "--set", "recovery.node_storage_bandwidth=1MB/s", HOARDER("write", "2")),
                  0);
    assert_figure("checkpoint_s", 2, 1e-6);
    assert_figure("time_s", 5, 0.01);
    assert_status(RUN_JOB("-n", "4", "--set", "platform.ranks_per_node=2", HOARDER("pretend", "8000")), 0);
    assert_figure("checkpoint_s", 8, 1e-6);
    assert_status(RUN_JOB("-n", "4", "--set", "recovery.storage_bandwidth=1GB/s", HOARDER("pretend", "8000")),
                  0);
    assert_figure("checkpoint_s", 32, 1e-6);
    assert_figure("read_s", 32, 1e-6);
}

Test(recovery, a_crash_in_mid_write_tears_the_file)
{
    assert_status(RUN_JOB("-n", "2", RESTARTING, "--set", "recovery.node_storage_bandwidth=1MB/s", "--fault",
                          "node-crash node=node1 at=0.51s", HOARDER("write", "1")),
                  0);
    assert_contains(program_output("out", 0), "found 1000000 bytes");
    const char *found = g_strrstr(program_output("out", 1), "found ");
    cr_assert_float_eq(g_ascii_strtod(found + strlen("found "), NULL), 510000 - 1e6 / 32, 1e6 / 32, "%s",
                       found);
}

Test(recovery, a_memory_disk_outlives_a_restart_but_not_its_node)
{
    assert_status(
        RUN_JOB("-n", "2", RESTARTING, "--fault", "node-crash node=node1 at=0.5s", HOARDER("memory", "1")),
        0);
    cr_assert_str_eq(program_output("out", 0), "rank 0 found -1 bytes\nrank 0 found 1000000 bytes\n");
    cr_assert_str_eq(program_output("out", 1), "rank 1 found -1 bytes\nrank 1 found -1 bytes\n");
    cr_assert_not(g_file_test("/dev/shm/hoard", G_FILE_TEST_EXISTS));
}

#define SHARDED_TRAINING                                                                \
    "--", "train-mlp", SMALL_TRAINING, "--mode", "sharded", "--checkpoint-every", "10", \
        "--memory-checkpoint-every", "1"

Test(recovery, a_peer_holds_the_checkpoint_of_a_lost_node)
{
    assert_status(
        RUN_JOB("-n", "4", RESTARTING, "--fault", "node-crash node=node1 at=1.8s", SHARDED_TRAINING), 0);
    assert_contains(program_output("out", 0), "resumed from step 17, from memory");
    assert_figure("metrics.loss", summary_number("out", "baseline_metrics.loss"), 0);
    assert_status(RUN_JOB("-n", "4", RESTARTING, "--fault", "node-crash node=node1 at=1.8s", "--fault",
                          "node-crash node=node3 at=2s", SHARDED_TRAINING),
                  0);
    assert_contains(program_output("out", 0), "resumed from step 10\n");
    assert_figure("metrics.loss", summary_number("out", "baseline_metrics.loss"), 0);
}

Test(recovery, the_elastic_trainer_shrinks_and_learns_the_same)
{
    assert_status(RUN_JOB("-n", "6", "--set", "recovery.policy=shrink", "--set", "transport.stack=nccl",
                          "--fault", "node-crash node=node0 at=1s", "--fault",
                          "node-crash node=node4 at=10.5s", "--", "train-elastic", SMALL_TRAINING),
                  0);
    cr_assert_str_eq(summary_text("out", "verdict"), "recovered");
    assert_figure("attempts", 1, 0);
    assert_figure("shrinks", 2, 0);
    assert_figure("steps", 30, 0);
    assert_figure("metrics.ranks", 4, 0);
    assert_figure("detection_s", (10 - 1) + (20 - 10.5), 1e-6);
    assert_figure("metrics.loss", summary_number("out", "baseline_metrics.loss"), 1e-4);
}

Test(recovery, survivors_expel_a_node_that_is_cut_off)
{
    assert_status(RUN_JOB("-n", "6", SIX_NODES, "--set", "recovery.policy=shrink", "--fault",
                          "link-down link=node1:leaf0 at=1s", "--", "train-elastic", SMALL_TRAINING),
                  0);
    assert_contains(last_detail("failure"), "rank 1 on node1 was expelled");
    assert_figure("metrics.ranks", 5, 0);
}
