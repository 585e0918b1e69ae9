#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(process, .init = scratch_enter, .fini = scratch_leave);

#define SIMULATE(folder, ...) RUN_FAULTLINE("run", "--set", "compute=declared", "--out", folder, __VA_ARGS__)

static void assert_same_as_openmpi(const char *program)
{
    write_file("input", "one two\n");
    assert_status(SIMULATE("run", "-n", "4", "--set", "stdin=input", "--", program, "first", "-ab", "-c3",
                           "second", "--steps", "9"),
                  0);
    /* Each rank's output goes through a file, as mpirun may cut lines. */
    Ran real =
        RUN_OPENMPI(4, "sh", "-c",
                    "r=$OMPI_COMM_WORLD_RANK; [ $r = 0 ] && exec <input; exec \"$0.openmpi\" \"$@\" >out$r",
                    program, "first", "-ab", "-c3", "second", "--steps", "9");
    assert_status(real, 0);
    assert_contains(read_file("out0"), "two");
    for (int rank = 0; rank < 4; rank++)
        cr_assert_str_eq(program_output("run", rank), read_file(g_strdup_printf("out%d", rank)));
}

Test(process, c_library_state_is_each_ranks_own)
{
    assert_same_as_openmpi(TEST_PROGRAM("process_state"));
}

Test(process, cxx_library_state_is_each_ranks_own)
{
    assert_same_as_openmpi(TEST_PROGRAM("process_cxx"));
}

Test(process, every_clock_sees_every_sleep)
{
    assert_status(SIMULATE("run", "-n", "2", "--", TEST_PROGRAM("process_clocks")), 0);
    assert_contains(program_output("run", 1), "node1: wtime 8.00 steady 8.00 clock 8.00 usage 8\n"
                                              "calendar 1735689608 1735689608 1735689608\n");
}

static const char *entropy(const char *folder, int rank)
{
    return strtok(strstr(program_output(folder, rank), "entropy") + strlen("entropy"), " ");
}

Test(process, entropy_follows_the_seed_and_the_rank)
{
    assert_status(SIMULATE("a", "-n", "2", "--", TEST_PROGRAM("process_clocks")), 0);
    assert_status(SIMULATE("b", "-n", "2", "--", TEST_PROGRAM("process_clocks")), 0);
    assert_status(SIMULATE("c", "-n", "2", "--seed", "2", "--", TEST_PROGRAM("process_clocks")), 0);
    cr_assert_str_eq(read_file("a/stdout.log"), read_file("b/stdout.log"));
    cr_assert_str_neq(entropy("a", 0), entropy("a", 1));
    cr_assert_str_neq(entropy("a", 0), entropy("c", 0));
}

Test(process, threads_give_right_results_or_are_refused)
{
    assert_status(RUN(BUILD_DIR "/bin/faultline-cc", "-fopenmp",
                      SOURCE_DIR "/tests/programs/projects/threads.c", "-o", "threads"),
                  0);
    assert_status(SIMULATE("run", "-n", "3", "--", "./threads"), 0);
    cr_assert_str_eq(program_output("run", 0), "0 summed 4950 in 3 threads\n0 greets from a thread\n");
    cr_assert_str_eq(program_output("run", 2), "2 summed 44862 in 3 threads\n2 greets from a thread\n");
    Ran refused = SIMULATE("refused", "-n", "3", "--", "./threads", "mpi");
    assert_status(refused, 2);
    assert_contains(refused.err, "MPI_Barrier");
}

Test(process, a_crash_names_its_rank)
{
    assert_status(SIMULATE("run", "-n", "1", "--", TEST_PROGRAM("process_files"), "sleep", "no-number", "-"),
                  1);
    assert_contains(summary_text("run", "reason"), "rank 0 on node0 died of signal 6");
    assert_contains(program_output("run", 0), "std::invalid_argument");
}

Test(process, fork_is_refused_by_name)
{
    Ran ran = SIMULATE("run", "-n", "1", "--", TEST_PROGRAM("process_files"), "fork", "-", "-");
    assert_status(ran, 2);
    assert_contains(ran.err, "fork");
}
