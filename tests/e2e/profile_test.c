#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(vulnerability, .init = scratch_enter, .fini = scratch_leave);

Test(vulnerability, the_table_agrees_with_what_the_faults_must_cost)
{
    Ran ran = RUN_FAULTLINE("profile", "-n", "4", "-j", "1", "--set", "platform.tree=2;3,2;1,2;1,1", "--set",
                            "compute=declared", "--out", "out", "--", TEST_PROGRAM("stepper"), "30");
    assert_status(ran, 0);
    CsvTable *table = result_table("out", "profile.csv");
    cr_assert_eq(count_rows(table, "verdict", "refused"), 0);
    cr_assert_eq(count_rows(table, "fault", "uplink down"), 3);

    /* Half speed for 1 s of 3 loses half a second, and doubles the steps of 100 ms. */
    int row = find_row(table, "severity", "slowdown=2");
    cr_assert_float_eq(csv_table_number(table, row, "latency_s"), 0.2, 1e-3);
    cr_assert_float_eq(csv_table_number(table, row, "throughput_per_s") /
                           csv_table_number(table, 0, "throughput_per_s"),
                       3 / 3.5, 1e-2);

    row = find_row(table, "severity", "recovery.policy=none");
    cr_assert_str_eq(csv_table_text(table, row, "verdict"), "aborted");
    cr_assert_lt(csv_table_number(table, row, "availability"), 0.1);
    cr_assert(isnan(csv_table_number(table, row, "latency_s")));
    cr_assert_gt(
        csv_table_number(table, find_row(table, "severity", "recovery.policy=restart"), "recovery_time_s"),
        30);
    assert_contains(read_file("out/report.html"), "id=\"profile\"");
}

Test(vulnerability, a_job_that_fails_without_faults_is_refused)
{
    Ran ran =
        RUN_FAULTLINE("profile", "-n", "2", "--out", "out", "--", TEST_PROGRAM("stepper"), "30", "deadlock");
    assert_status(ran, 2);
    assert_contains(ran.err, "does not end even without faults");
}

Test(vulnerability, requests_that_a_restarted_service_serves_again_count_once)
{
    assert_status(RUN_FAULTLINE("run", SOURCE_DIR "/results/vulnerability/inference.yaml", "--fault",
                                "node-crash node=node6 at=1s", "--set",
                                "recovery={policy: restart, detect_delay: 10s}", "--no-baseline", "--out",
                                "out"),
                  0);
    cr_assert_eq(count_rows(result_table("out", "convergence.csv"), "metric", "overall_p99_s"), 2);
    cr_assert_eq(summary_number("out", "availability"), 1);
}
