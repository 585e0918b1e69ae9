#include "sim/base/random.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

#define SHRINKING \
    "run", "--out", "out", "--no-baseline", "--set", "compute=declared", "--set", "recovery.policy=shrink"

TestSuite(ulfm, .init = scratch_enter, .fini = scratch_leave);

/* As Open MPI 5.0.11 prints it. */
static const char rules_on_rank_0[] = "barrier: failed\n"
                                      "receive from the dead: failed\n"
                                      "send to the dead: failed\n"
                                      "wait for anyone: pending\n"
                                      "receive from anyone: failed\n"
                                      "probe for anyone: failed\n"
                                      "1 failed: rank 2\n"
                                      "send to a survivor: success\n"
                                      "wait again: success\n"
                                      "got 1\n"
                                      "agree: failed\n"
                                      "flag 4\n"
                                      "agree once acknowledged: success\n"
                                      "receive what never comes: revoked\n"
                                      "revoked 1\n"
                                      "shrink: success\n"
                                      "allreduce: success\n"
                                      "sum of ranks 3\n";

Test(ulfm, each_rule_gives_what_open_mpi_gives)
{
    assert_status(RUN_FAULTLINE(SHRINKING, "-n", "4", "--", TEST_PROGRAM("ulfm_rules")), 0);
    cr_assert_str_eq(program_output("out", 0), rules_on_rank_0);
}

Test(ulfm, a_death_ends_the_job_without_the_policy_or_a_handler)
{
    assert_status(RUN_FAULTLINE("run", "--out", "out", "-n", "4", "--", TEST_PROGRAM("ulfm_rules")), 1);
    cr_assert_str_eq(summary_text("out", "verdict"), "crashed");
    assert_status(RUN_FAULTLINE(SHRINKING, "-n", "4", "--", TEST_PROGRAM("stepper"), "9", "segfault"), 1);
    assert_contains(summary_text("out", "reason"),
                    "MPI_ERR_PROC_FAILED (rank 1 has failed) in MPI_Allreduce");
}

Test(ulfm, agreement_is_as_slow_as_the_fabric)
{
    assert_status(RUN_FAULTLINE(SHRINKING, "-n", "7", "--fault", "latency-spike add=10ms at=0s", "--",
                                TEST_PROGRAM("survivors"), "agree", "0", "5"),
                  0);
    /* A shrink of two passes and five agreements, each two levels up and down. */
    cr_assert_float_eq(summary_number("out", "time_s"), (2 + 5) * 4 * 0.01, 1e-3);
}

typedef struct {
    char *ranks, *count, *stack, *ranks_per_node;
    const char *call;
    char *crashes[3];
} Trial;

static Ran run_trial(const Trial *trial)
{
    GStrvBuilder *argv = g_strv_builder_new();
    g_strv_builder_add_many(argv, FAULTLINE, SHRINKING, "-n", trial->ranks, "--set", trial->stack, "--set",
                            trial->ranks_per_node, "--set", "recovery.detect_delay=20us", "--set",
                            "recovery.heartbeat=10us", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(trial->crashes) && trial->crashes[i]; i++)
        g_strv_builder_add_many(argv, "--fault", trial->crashes[i], NULL);
    g_strv_builder_add_many(argv, "--", TEST_PROGRAM("survivors"), trial->call, trial->count, "4", NULL);
    return run_argv((const char *const *)g_strv_builder_end(argv));
}

/* Every rank that did not crash ends, and all that end say the same. */
static void check_survivors(const Trial *trial, int n_ranks, int n_doomed)
{
    Ran ran = run_trial(trial);
    cr_assert_eq(ran.status, 0, "%s %s on %s: %s%s", trial->call, trial->count, trial->ranks, ran.out,
                 ran.err);
    GStrv lines = g_strsplit(g_strchomp(program_output("out", ALL_RANKS)), "\n", 0);
    cr_assert_geq((int)g_strv_length(lines), n_ranks - n_doomed, "%s", ran.out);
    for (char **line = lines; *line; line++)
        cr_assert_str_eq(*line, lines[0], "%s", ran.out);
}

/* Later crashes fall in the recovery from the first. FAULTLINE_TRIALS asks for more rounds than one. */
Test(ulfm, no_survivor_blocks_after_crashes_at_any_point)
{
    static const char *const calls[] = {
        "barrier",   "bcast",      "reduce",  "allreduce", "reduce_scatter", "scan",       "exscan",
        "gather",    "gatherv",    "scatter", "scatterv",  "allgather",      "allgatherv", "alltoall",
        "alltoallv", "iallreduce", "split",   "exchange",  "agree",          "shrink"};
    static const char *const stacks[] = {"ucx", "nccl", "ideal"};
    const char *asked = g_getenv("FAULTLINE_TRIALS");
    size_t n_trials = G_N_ELEMENTS(calls) * (asked ? strtoul(asked, NULL, 10) : 1);
    gsl_rng *random = random_stream_new(1, "survivors", 0);
    for (size_t i = 0; i < n_trials; i++) {
        int per_node = 1 + (int)gsl_rng_uniform_int(random, 2),
            n_nodes = 4 + (int)gsl_rng_uniform_int(random, 9);
        Trial trial = {g_strdup_printf("%d", n_nodes * per_node),
                       g_strdup_printf("%d", 1 << gsl_rng_uniform_int(random, 16)),
                       g_strconcat("transport.stack=", stacks[gsl_rng_uniform_int(random, 3)], NULL),
                       g_strdup_printf("platform.ranks_per_node=%d", per_node),
                       calls[i % G_N_ELEMENTS(calls)]};
        check_survivors(&trial, n_nodes * per_node, 0);
        double healthy_s = summary_number("out", "time_s");
        for (int repeat = 0; repeat < 3; repeat++) {
            double at_s = healthy_s * gsl_rng_uniform(random);
            for (int crash = 0; crash <= repeat; crash++) {
                trial.crashes[crash] = g_strdup_printf("node-crash node=node%lu at=%.0fns",
                                                       gsl_rng_uniform_int(random, n_nodes), at_s * 1e9);
                at_s += 60e-6 * gsl_rng_uniform(random);
            }
            check_survivors(&trial, n_nodes * per_node, (repeat + 1) * per_node);
        }
    }
}
