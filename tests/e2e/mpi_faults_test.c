#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(mpi_faults, .init = scratch_enter, .fini = scratch_leave);

/* Runs a test program with a ring allreduce, into "out". `words` are further options, "--" and its arguments.
 */
static Ran run_program(const char *program, const char *fault, const char *words)
{
    char **halves = g_strsplit(words, "-- ", 2);
    char **argv;
    cr_assert(g_shell_parse_argv(g_strdup_printf("%s run --out out --set compute=declared --set "
                                                 "collectives.allreduce=ring --fault '%s' %s -- %s %s",
                                                 g_shell_quote(FAULTLINE), fault, halves[0],
                                                 g_shell_quote(program), halves[1]),
                                 NULL, &argv, NULL));
    return run_argv((const char *const *)argv);
}

static void assert_verdict(Ran ran, const char *verdict)
{
    cr_assert_leq(ran.status, 1, "%s", ran.err);
    cr_assert_str_eq(summary_text("out", "verdict"), verdict, "not %s: %s%s", verdict, ran.out, ran.err);
}

static void strike(const char *fault, const char *words, const char *verdict)
{
    assert_verdict(run_program(TEST_PROGRAM("struck"), fault, words), verdict);
}

static void strike_stepper(const char *fault, const char *words, const char *verdict)
{
    assert_verdict(run_program(TEST_PROGRAM("stepper"), fault, words), verdict);
}

static void assert_printed(int rank, const char *text)
{
    assert_contains(program_output("out", rank), text);
}

static void assert_lost_s(double expected_s, double tolerance_s)
{
    double lost_s = summary_number("out", "time_s") - summary_number("out", "baseline_time_s");
    cr_assert_float_eq(lost_s, expected_s, tolerance_s, "lost %g s, not %g", lost_s, expected_s);
}

/* A letter a rank: x if its last result differs from the twin's. */
static char *struck_ranks(int n_ranks)
{
    char *marks = g_strnfill(n_ranks, '.');
    for (int rank = 0; rank < n_ranks; rank++)
        if (!g_str_equal(program_output("out", rank), program_output("out/baseline", rank)))
            marks[rank] = 'x';
    return marks;
}

Test(mpi_faults, a_flip_strikes_what_is_sent_in_the_nth_call_and_not_the_programs_buffer)
{
    strike("bit-flip rank=3 call=allreduce nth=2 element=0 bit=31", "-n 4 -- sum 2", "wrong-result");
    cr_assert_str_eq(program_output("out", 3), "step 1: 4 4\nstep 2: 4 8\n");
    cr_assert_str_eq(struck_ranks(4), "xxxx");
    cr_assert_eq(summary_number("out", "corrupted"), 1);
    cr_assert(isnan(summary_number("out", "replicas_differ_s")));
    strike("bit-flip rank=3 element=7 bit=23", "-n 4 -- lenient 2", "unaffected");
    assert_printed(0, "step 1: 4 3.5\nstep 2: 8 8\n");
}

Test(mpi_faults, a_flip_in_a_rings_first_half_reaches_all_and_one_in_its_second_only_those_downstream)
{
    /* With 8 ranks, hops 1 to 7 reduce and 8 to 14 gather. Rank 2 passes on block 0 in hops 3 and 11. */
    strike("bit-flip rank=2 hop=3 bit=31", "-n 8 -- sum 1", "wrong-result");
    cr_assert_str_eq(struck_ranks(8), "xxxxxxxx");
    cr_assert(isnan(summary_number("out", "replicas_differ_step")));
    strike("bit-flip rank=2 nth=2 hop=11 bit=31", "-n 8 -- sum 2", "wrong-result");
    cr_assert_str_eq(struck_ranks(8), "...xxxx.");
    cr_assert_eq(summary_number("out", "replicas_differ_step"), 2);
}

Test(mpi_faults, a_flip_in_a_receive_buffer_stays_with_its_rank)
{
    strike("bit-flip rank=1 where=receive element=0 bit=31", "-n 4 -- sum 1", "wrong-result");
    cr_assert_str_eq(struck_ranks(4), ".x..");
    strike("bit-flip rank=0 call=bcast element=0 bit=31", "-n 4 -- spread 1", "wrong-result");
    assert_printed(0, "1 -1\n");
    strike("bit-flip rank=0 nth=2 element=0 bit=31", "-n 2 -- standing 3", "unaffected");
    cr_assert_str_eq(program_output("out", 1), "step 1: 1 1 of 8\nstep 2: -2 2 of 8\nstep 3: 3 3 of 8\n");
}

Test(mpi_faults, a_flip_that_cannot_land_says_why)
{
    strike("bit-flip rank=1 element=8", "-n 2 -- sum 1", "not-injected");
    assert_contains(summary_text("out", "fault_missed"), "no element 8");
    strike("bit-flip rank=1 hop=3", "-n 2 -- sum 1", "not-injected");
    assert_contains(summary_text("out", "fault_missed"), "no hop 3");
}

Test(mpi_faults, corruption_is_refused_once_a_payload_is_skipped)
{
    Ran ran = run_program(TEST_PROGRAM("struck"), "bit-flip rank=1",
                          "-n 2 --set payload=timing-only -- sum 1 100000");
    assert_status(ran, 2);
    assert_contains(ran.err, "needs real data");
}

Test(mpi_faults, data_turns_into_nan_zeros_or_its_earlier_self)
{
    strike("nan-data rank=1 step=2 element=0", "-n 4 -- sum 3", "wrong-result");
    assert_printed(0, "step 2: 8 8\nstep 3: nan 12\n");
    cr_assert_eq(summary_number("out", "first_nan_step"), 3);
    strike("zero-data rank=1 at=15ms", "-n 4 -- sum 2", "wrong-result");
    assert_printed(0, "step 1: 4 4\nstep 2: 6 6\n");
    strike("stale-data rank=1 nth=3 times=2", "-n 4 -- sum 4", "wrong-result");
    assert_printed(0, "step 2: 8 8\nstep 3: 11 11\nstep 4: 14 14\n");
}

Test(mpi_faults, wrong_values_go_on_until_their_end)
{
    strike("wrong-values node=node1 share=1 factor=3 at=15ms for=15ms", "-n 2 -- sum 4", "unaffected");
    cr_assert_str_eq(program_output("out", 0), "step 1: 2 2\nstep 2: 8 8\nstep 3: 12 12\nstep 4: 8 8\n");
}

Test(mpi_faults, a_bad_argument_gives_an_error_a_wrong_result_or_a_hang)
{
    strike("bad-argument rank=1 argument=count bit=31", "-n 4 -- sum 1", "aborted");
    assert_contains(summary_text("out", "reason"), "MPI_ERR_COUNT");
    strike("bad-argument rank=1 argument=datatype bit=20", "-n 4 -- sum 1", "aborted");
    assert_contains(summary_text("out", "reason"), "MPI_ERR_TYPE");
    strike("bad-argument rank=1 argument=comm bit=0", "-n 4 -- sum 1", "aborted");
    assert_contains(summary_text("out", "reason"), "MPI_ERR_COMM");
    strike("bad-argument rank=1 argument=op bit=0", "-n 4 -- sum 1", "wrong-result");
    strike("bad-argument rank=0 argument=root bit=0", "-n 2 -- spread 1", "hung");
    strike("bad-argument rank=0 argument=tag bit=4", "-n 2 -- stream 1", "hung");
}

Test(mpi_faults, an_overrun_crashes_its_own_rank_once_it_leaves_the_allocation)
{
    /* The buffers hold 12 floats, of which 8 are used. */
    strike("bad-argument rank=0 argument=address bit=4", "-n 2 -- stream 1", "unaffected");
    assert_printed(1, "1 0 of 8");
    strike("bad-argument rank=0 argument=address bit=5", "-n 2 -- stream 1", "crashed");
    strike("bad-argument rank=2 argument=count bit=3", "-n 4 -- sum 1 7", "crashed");
    assert_contains(summary_text("out", "reason"), "rank 2 on node2 died of signal 11");
    strike("bad-argument rank=1 argument=count bit=20", "-n 2 -- stream 1", "unaffected");
    strike("bad-argument rank=1 call=gather argument=root bit=0", "-n 2 -- spread 1", "crashed");
}

Test(mpi_faults, messages_are_delayed_dropped_duplicated_reordered_and_truncated)
{
    strike("message-delay rank=0 add=25ms", "-n 2 -- stream 3", "slowed");
    cr_assert_str_eq(struck_ranks(2), "..");
    assert_lost_s(0.025, 1e-4);
    strike("message-drop rank=0 nth=2", "-n 2 -- stream 3", "hung");
    cr_assert_str_eq(program_output("out", 1), "step 1: 1 1 of 8\nstep 2: 3 3 of 8\n");
    strike("message-duplicate rank=0", "-n 2 -- stream 2 100000", "hung");
    cr_assert_str_eq(program_output("out", 1), "step 1: 1 1 of 100000\nstep 2: 1 1 of 100000\n");
    strike("message-reorder rank=0", "-n 2 -- stream 3", "slowed");
    cr_assert_str_eq(program_output("out", 1), "step 1: 2 2 of 8\nstep 2: 1 1 of 8\nstep 3: 3 3 of 8\n");
    strike("message-truncate rank=0 nth=2 keep=0.25", "-n 2 -- stream 2", "unaffected");
    assert_printed(1, "step 2: 2 1 of 2\n");
}

Test(mpi_faults, a_skipped_collective_pairs_the_next_with_the_others_present_one)
{
    strike("skip-collective rank=1", "-n 2 -- sum 2", "hung");
    cr_assert_str_eq(program_output("out", 0), "step 1: 3 3\n");
}

Test(mpi_faults, an_error_goes_to_the_handler)
{
    strike("error-return rank=1 error=intern", "-n 2 -- sum 1", "aborted");
    assert_contains(summary_text("out", "reason"), "MPI_ERR_INTERN");
    strike("error-return rank=0 nth=2", "-n 1 -- lenient 2", "wrong-result");
    assert_printed(0, "error in round 2");
}

Test(mpi_faults, start_up_fails_or_hangs)
{
    strike("startup-failure rank=1 hang=true", "-n 2 -- sum 1", "hung");
    assert_contains(summary_text("out", "reason"), "rank 1 waits in MPI_Init");
    strike("startup-failure node=node1 times=2", "-n 2 --set recovery.policy=restart -- sum 1", "recovered");
    cr_assert_eq(summary_number("out", "attempts"), 3);
}

Test(mpi_faults, calls_count_across_attempts_and_a_fault_fires_once_a_run)
{
    /* The crash undoes steps 11 to 14, so the 20th allreduce is that of step 15. */
    strike_stepper("rank-crash rank=1 call=allreduce nth=15",
                   "-n 2 --set recovery.policy=restart --fault 'nan-data rank=1 nth=20' -- 20", "diverged");
    cr_assert_eq(summary_number("out", "attempts"), 2);
    cr_assert_eq(summary_number("out", "first_nan_step"), 15);
    cr_assert_eq(result_table("out", "faults.csv")->n_rows, 2);
}

Test(mpi_faults, what_a_step_has_started_outlasts_a_restart)
{
    strike_stepper("straggler node=node0 slowdown=2 step=12",
                   "-n 2 --set recovery.policy=restart --fault 'rank-crash rank=1 step=12' -- 20",
                   "recovered");
    assert_lost_s(30 + 0.2 + 1.0, 0.01);
}

Test(mpi_faults, a_frozen_rank_stops_in_a_burst_and_in_a_collective)
{
    strike_stepper("rank-freeze rank=1 at=250ms for=20s", "-n 4 -- 5", "slowed");
    assert_lost_s(20, 1e-6);
    strike("rank-freeze rank=1 at=10.1ms for=1s", "-n 4 -- sum 1 1000000", "slowed");
    assert_lost_s(1, 1e-3);
    cr_assert_gt(strtod(read_file("out/stdout.log") + strspn(read_file("out/stdout.log"), "[ "), NULL), 1);
    strike_stepper("rank-freeze node=node1 call=allreduce nth=3", "-n 4 -- 5", "hung");
    cr_assert_eq(summary_number("out", "steps"), 2);
}

Test(mpi_faults, stragglers_cost_what_their_profile_adds_up_to)
{
    strike_stepper("straggler node=node1 slowdown=4 at=130ms for=40ms", "-n 2 -- 3", "slowed");
    assert_lost_s(0.04 * (1 - 1 / 4.0), 1e-5);
    strike_stepper("straggler rank=1 slowdown=3 ramp=1s for=1s", "-n 2 -- 10", "slowed");
    assert_lost_s(1 - log(3) / 2, 1e-3);
    strike_stepper("straggler rank=1 slowdown=2 period=50ms duty=0.2 for=500ms", "-n 2 -- 10", "slowed");
    assert_lost_s(0.5 * 0.2 / 2, 1e-4);
}

Test(mpi_faults, noise_costs_one_rank_its_share_and_many_ranks_more)
{
    strike_stepper("system-noise detour=1ms interval=10ms", "-n 1 -- 200", "slowed");
    assert_lost_s(2, 0.15);
    /* The mean of the greatest of 16 Poisson counts of mean 10 is 15.9. */
    strike_stepper("system-noise detour=1ms interval=10ms", "-n 16 -- 200", "slowed");
    assert_lost_s(3.18, 0.15);
}

Test(mpi_faults, a_random_run_replays_from_its_fixed_list_and_from_its_faults_csv)
{
    strike_stepper(
        "node-crash node=job mtbf=1.5s limit=3 id=crash",
        "-n 8 --platform hdr-16 --set recovery.policy=restart --set recovery.restart_delay=100ms --set "
        "recovery.detect_delay=100ms "
        "--fault 'straggler node=job slowdown=2 mtbf=300ms for=200ms repair=lognormal together=rack' "
        "--fault 'latency-jitter link=node*:leaf* mean=1ms after=crash lag=250ms for=1s pick=4' "
        "--fault 'bit-flip rank=random mtbf=1s bit=20' -- 40",
        "wrong-result");
    cr_assert_gt(summary_number("out", "attempts"), 1);
    assert_status(RUN_FAULTLINE("run", "out/replay.yaml", "--out", "listed"), 0);
    cr_assert_null(strstr(read_file("out/replay.yaml"), "mtbf"));
    write_file("traced.yaml", g_strconcat(g_strsplit(read_file("out/replay.yaml"), "faults:", 2)[0],
                                          "faults: [{kind: trace, file: out/faults.csv}]\n", NULL));
    assert_status(RUN_FAULTLINE("run", "traced.yaml", "--out", "traced"), 0);
    static const char *const files[] = {"faults.csv", "stdout.log", "throughput.csv", "recovery.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *original = read_file(g_build_filename("out", files[i], NULL));
        cr_assert_str_eq(read_file(g_build_filename("listed", files[i], NULL)), original);
        cr_assert_str_eq(read_file(g_build_filename("traced", files[i], NULL)), original);
    }
}

Test(mpi_faults, faults_that_change_nothing_leave_a_random_program_as_it_was)
{
    assert_verdict(run_program(TEST_PROGRAM("mpi_random"), "message-delay rank=0-3 add=0 every=1",
                               "-n 4 --set collectives.allreduce=linear --fault 'bad-argument rank=0 "
                               "argument=op nth=1000000' -- 2 100"),
                   "unaffected");
    cr_assert_gt(summary_number("out", "fault_hits"), 100);
    cr_assert_str_eq(struck_ranks(4), "....");
}

Test(mpi_faults, whatever_strikes_a_random_program_it_ends_with_a_verdict_of_its_own)
{
    static const char *const faults[] = {"bad-argument argument=count bit=2",
                                         "bad-argument argument=datatype bit=0",
                                         "bad-argument argument=root bit=0",
                                         "bad-argument argument=comm bit=1",
                                         "bad-argument argument=address bit=3",
                                         "message-duplicate",
                                         "message-reorder within=1ms",
                                         "message-truncate",
                                         "bit-flip where=hop",
                                         "rank-freeze for=1ms"};
    for (int i = 0; i < (int)G_N_ELEMENTS(faults); i++) {
        Ran ran = run_program(
            TEST_PROGRAM("mpi_random"), g_strdup_printf("%s rank=%d nth=%d", faults[i], i % 4, 2 + i % 3),
            g_strdup_printf("-n 4 --set collectives.allreduce=recursive-doubling --no-baseline -- %d 40", i));
        cr_assert_leq(ran.status, 1, "%s: %s", faults[i], ran.err);
        cr_assert_eq(summary_number("out", "faults"), 1, "%s", faults[i]);
    }
}
