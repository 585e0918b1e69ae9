#include "collectives/select.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(messages, .init = scratch_enter, .fini = scratch_leave);

static Ran run_mishap(const char *name, const char *verdict)
{
    const char *program = TEST_PROGRAM("mishaps");
    Ran ran =
        RUN_FAULTLINE("run", "-n", "4", "--set", "compute=declared", "--out", "out", "--", program, name);
    cr_assert_str_eq(summary_text("out", "verdict"), verdict, "%s%s", ran.out, ran.err);
    return ran;
}

Test(messages, every_allreduce_equals_a_serial_sum_on_1_to_33_ranks)
{
    for (const Algorithm *const *algorithm = operation_algorithms(COLL_ALLREDUCE); *algorithm; algorithm++) {
        const char *name = (*algorithm)->name;
        const char *program = TEST_PROGRAM("serial_sums");
        assert_status(RUN_FAULTLINE("run", "-n", "33", "--set", "compute=declared", "--set",
                                    g_strconcat("collectives.allreduce=", name, NULL), "--out", name, "--",
                                    program),
                      0);
        cr_assert_geq(count_rows(result_table(name, "algorithms.csv"), "algorithm", name), 33, "%s", name);
    }
}

Test(messages, a_deadlock_says_who_waits_for_whom)
{
    assert_contains(run_mishap("both-send-first", "hung").out,
                    "rank 0 waits in MPI_Send for rank 1 with tag 5");
}

Test(messages, a_mismatched_collective_names_the_call_and_the_rank)
{
    Ran ran = run_mishap("mismatch", "hung");
    assert_contains(ran.out, "rank 2 waits in MPI_Barrier");
    assert_contains(ran.out, "Mismatched collectives: in call 2");
}

Test(messages, truncation_gives_both_sizes)
{
    assert_contains(run_mishap("truncation", "aborted").out, "rank 0 sent 16 bytes to a buffer of 8");
}

Test(messages, an_early_exit_aborts_the_job)
{
    assert_contains(run_mishap("early-exit", "aborted").out,
                    "rank 3 on node3 exited with status 0 without calling MPI_Finalize");
}

Test(messages, a_bad_buffer_crashes_its_owner)
{
    assert_contains(run_mishap("bad-buffer", "crashed").out, "rank 0 on node0 died of signal 11");
}

Test(messages, polling_for_nothing_is_a_hang)
{
    assert_contains(run_mishap("poll-for-ever", "hung").out, "waits in MPI_Test for rank 1 with tag 9");
}

Test(messages, a_polling_rank_learns_of_a_message_when_it_comes)
{
    run_mishap("poll-for-late-message", "completed");
    cr_assert_float_eq(summary_number("out", "metrics.time"), 20, 2e-6);
}

Test(messages, a_busy_wait_advances_the_clock)
{
    run_mishap("busy-wait", "completed");
    cr_assert_float_eq(summary_number("out", "metrics.time"), 0.5, 0.5e-3);
}

Test(messages, a_non_blocking_collective_overlaps_compute)
{
    run_mishap("overlap", "completed");
    cr_assert_float_eq(summary_number("out", "metrics.time"), 1, 1e-9);
}

Test(messages, wildcards_match_in_order_of_arrival)
{
    run_mishap("wildcards", "completed");
    cr_assert_str_eq(program_output("out", 0), "3\n2\n1\n");
}

Test(messages, a_silent_program_gets_steps_from_its_collectives)
{
    run_mishap("silent-steps", "completed");
    cr_assert_eq(summary_number("out", "steps"), 30);
}
