#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(long_run, .init = scratch_enter, .fini = scratch_leave);

#define EXTRAPOLATED \
    "--set", "program.2=2", "--set", "long_run.steps=100", "--set", "long_run.checkpoint_every=10"

static void write_scenario(const char *faults)
{
    write_file("job.yaml", g_strconcat("program: [train-llm, --checkpoint-every, 10, --steps, 100, --batch, "
                                       "512, --jitter, 0.03, --checkpoint-size, 40GB]\n"
                                       "ranks: 64\n"
                                       "payload: timing-only\n"
                                       "platform: {tree: '2;9,8;1,9;1,1'}\n"
                                       "collectives: {allreduce: recursive-doubling}\n"
                                       "recovery: {policy: restart, max_attempts: 99, detect_delay: 1s, "
                                       "restart_delay: 2s, watchdog: 5s}\n"
                                       "faults:\n",
                                       faults, NULL));
}

static void assert_close(const char *key, double tolerance)
{
    double full = summary_number("full", key), extrapolated = summary_number("long", key);
    cr_assert(fabs(full - extrapolated) <= tolerance, "%s is %g in full and %g extrapolated", key, full,
              extrapolated);
}

Test(long_run, matches_a_full_run_on_64_ranks)
{
    write_scenario("  - {kind: node-crash, node: random, mtbf: 10s, for: 20s}\n"
                   "  - {kind: straggler, node: node9, slowdown: 2, at: 1s, for: 8s}\n"
                   "  - {kind: link-down, link: 'node20:leaf2', at: 14s, for: 0.5s}\n"
                   "  - {kind: rank-freeze, rank: 7, at: 30s}\n");
    assert_status(RUN_FAULTLINE("run", "job.yaml", "--out", "full"), 0);
    assert_status(RUN_FAULTLINE("run", "job.yaml", "--out", "long", EXTRAPOLATED), 0);
    cr_assert_gt(summary_number("full", "attempts"), 3);
    assert_close("attempts", 0);
    assert_close("steps", 0);
    assert_close("goodput", 0.01);
    assert_close("availability", 0.01);
    cr_assert_gt(summary_number("long", "extrapolated"), 0);
    cr_assert_null(summary_value("full", "extrapolated"));
    cr_assert_eq(result_table("long", "ranks.csv")->n_rows, 64);
    assert_contains(read_file("long/stdout.log"), "step=100 samples=512 (extrapolated)");
}

/* The formula is derived in docs/recovery.md. */
Test(long_run, goodput_under_poisson_crashes_follows_the_exact_model)
{
    const double mtbf_s = 20, down_s = 1.5, storage_s = 1, work_s = 5;
    assert_status(RUN_FAULTLINE("run", "-n", "2", "--out", "long", "--set", "compute=declared", "--set",
                                "recovery.policy=restart", "--set", "recovery.max_attempts=99999", "--set",
                                "recovery.restart_delay=1.5s", "--set",
                                "recovery.node_storage_bandwidth=16B/s", "--fault",
                                "rank-crash rank=random mtbf=20s", "--set", "long_run.steps=1000000", "--set",
                                "long_run.checkpoint_every=50", "--set", "long_run.sample_steps=12", "--",
                                TEST_PROGRAM("stepper"), "99"),
                  0);
    double segment_s = (mtbf_s + down_s) * exp(storage_s / mtbf_s) * expm1((work_s + storage_s) / mtbf_s);
    cr_assert_float_eq(summary_number("long", "goodput"), work_s / segment_s, 0.005, "%g",
                       summary_number("long", "goodput"));
}

static void assert_refused(Ran ran, const char *cause)
{
    assert_status(ran, 2);
    assert_contains(ran.err, cause);
}

Test(long_run, refuses_what_it_cannot_extrapolate)
{
#define SHORT(...)                                                                         \
    RUN_FAULTLINE("run", "-n", "2", "--out", "long", "--set", "compute=declared", "--set", \
                  "long_run.steps=99", __VA_ARGS__)
#define EVERY "--set", "long_run.checkpoint_every=5"
    assert_refused(SHORT("--", TEST_PROGRAM("stepper"), "9"), "checkpoint_every");
    assert_refused(SHORT(EVERY, "--", TEST_PROGRAM("stepper"), "9"), "wrote no checkpoint");
    assert_refused(SHORT(EVERY, "--", TEST_PROGRAM("stepper"), "3"), "printed 3 steps");
    assert_refused(SHORT(EVERY, "--set", "long_run.duration=1d", "--", TEST_PROGRAM("stepper"), "9"),
                   "either");
    assert_refused(SHORT(EVERY, "--set", "recovery.policy=shrink", "--", TEST_PROGRAM("stepper"), "9"),
                   "not shrinks");
    assert_refused(
        SHORT(EVERY, "--no-baseline", "--fault", "bit-flip rank=1 nth=3", "--", TEST_PROGRAM("stepper"), "9"),
        "waits for a call");
}
