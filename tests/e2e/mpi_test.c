/* Programs see under Faultline what they see under Open MPI. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib.h>

TestSuite(mpi, .init = scratch_enter, .fini = scratch_leave);

/* `program` is a name and its arguments, with spaces between them. */
static char *simulate(int n_ranks, const char *program, const char *const *options)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    char **words = g_strsplit(program, " ", 0);
    g_strv_builder_add_many(command, FAULTLINE, "run", "--out", "run", "--no-baseline", "-n",
                            g_strdup_printf("%d", n_ranks), NULL);
    g_strv_builder_addv(command, (const char **)options);
    g_strv_builder_add_many(command, "--", g_strconcat(TEST_PROGRAM(""), words[0], NULL), NULL);
    g_strv_builder_addv(command, (const char **)words + 1);
    assert_status(run_argv((const char *const *)g_strv_builder_end(command)), 0);
    return program_output("run", 0);
}

static char *reference(int n_ranks, const char *program)
{
    /* These one-sided components need no access to the memory of another process. */
    g_setenv("OMPI_MCA_osc", OPENMPI_ONE_SIDED, true);
    /* A sieving write puts back the gaps that it read, which can undo another rank's write to them. */
    g_setenv("OMPI_MCA_fbtl_posix_write_datasieving", "0", true);
    char **words = g_strsplit(program, " ", 0);
    words[0] = g_strconcat(TEST_PROGRAM(""), words[0], ".openmpi", NULL);
    Ran ran = run_openmpi_argv(n_ranks, (const char *const *)words);
    assert_status(ran, 0);
    return ran.out;
}

static void assert_agrees_with(int n_ranks, const char *program, const char *const *options)
{
    char **expected = g_strsplit(reference(n_ranks, program), "\n", 0);
    char **found = g_strsplit(simulate(n_ranks, program, options), "\n", 0);
    cr_assert_gt(g_strv_length(expected), 20);
    for (int i = 0; expected[i] && found[i]; i++)
        cr_assert_str_eq(found[i], expected[i], "%s on %d ranks, line %d:\n%s\nbut under Open MPI:\n%s",
                         program, n_ranks, i + 1, found[i], expected[i]);
    cr_assert_eq(g_strv_length(found), g_strv_length(expected));
}

#define assert_agrees(n_ranks, program, ...) \
    assert_agrees_with(n_ranks, program, (const char *const[]){__VA_ARGS__})

Test(mpi, datatypes)
{
    assert_agrees(2, "mpi_datatypes", NULL);
}

Test(mpi, point_to_point)
{
    assert_agrees(3, "mpi_point_to_point", NULL);
    assert_agrees(2, "mpi_point_to_point", "--set", "transport.stack=ideal", NULL);
}

Test(mpi, communicators)
{
    assert_agrees(5, "mpi_communicators", "--set", "platform.ranks_per_node=5", NULL);
}

Test(mpi, topologies)
{
    assert_agrees(7, "mpi_topologies", NULL);
}

Test(mpi, windows)
{
    assert_agrees(4, "mpi_windows", "--set", "platform.ranks_per_node=4", NULL);
    assert_agrees(3, "mpi_windows apart", NULL);
    assert_agrees(3, "mpi_windows apart", "--set", "transport.stack=ideal", "--set", "compute=declared",
                  NULL);
}

Test(mpi, files)
{
    assert_agrees(3, "mpi_files", NULL);
}

Test(mpi, random_programs)
{
    assert_agrees(1, "mpi_random 1 200", NULL);
    assert_agrees(2, "mpi_random 2 500", "--set", "transport.stack=ideal", NULL);
    assert_agrees(5, "mpi_random 3 500", NULL);
    assert_agrees(8, "mpi_random 4 500", "--set", "platform.ranks_per_node=2", "--set", "compute=declared",
                  NULL);
}

Test(mpi, an_outage_changes_no_result)
{
    const char *programs[] = {"mpi_random 5 300", "mpi_windows apart", "mpi_topologies", "mpi_files"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        assert_agrees(6, programs[i], "--set", "compute=declared", "--fault",
                      "link-down link=node1:leaf0 at=30us for=50ms", NULL);
        cr_assert_str_eq(summary_text("run", "verdict"), "recovered", "%s", programs[i]);
    }
}

#define RUN_MISHAP(name, ...)                                                                     \
    RUN_FAULTLINE("run", "-n", "2", "--out", "run", "--no-baseline", "--set", "compute=declared", \
                  ##__VA_ARGS__, "--", TEST_PROGRAM("mpi_mishaps"), name)

Test(mpi, a_get_runs_at_the_speed_of_the_link_while_its_target_computes)
{
    assert_status(RUN_MISHAP("get"), 0);
    double healthy_s = g_ascii_strtod(program_output("run", 0), NULL);
    double wire_s = 10e6 * 8 / 200e9;
    cr_assert(healthy_s > wire_s && healthy_s < 1.15 * wire_s, "%g s", healthy_s);
    assert_status(RUN_MISHAP("get", "--fault", "link-degrade link=node1:leaf0 width=1x at=0s"), 0);
    cr_assert_float_eq(g_ascii_strtod(program_output("run", 0), NULL) / healthy_s, 4, 0.2);
}

Test(mpi, a_dead_link_fails_the_call_that_completes_an_access)
{
    assert_status(RUN_MISHAP("get", "--fault", "link-down link=node1:leaf0 at=0.5s"), 1);
    cr_assert_str_eq(summary_text("run", "verdict"), "aborted");
    assert_contains(read_file("run/recovery.csv"), "in MPI_Win_unlock");
}

Test(mpi, faults_in_calls_strike_accesses_and_neighbourhoods)
{
    assert_status(RUN_MISHAP("pass-on", "--fault", "bit-flip rank=0 call=send nth=1 element=0 bit=1",
                             "--fault", "bit-flip rank=1 call=recv nth=1 element=0 bit=2 where=receive",
                             "--fault", "bit-flip rank=0 call=send nth=2 element=0 bit=3"),
                  0);
    cr_assert_str_eq(program_output("run", 0), "own 0, put 0, got 0, neighbour 0\n");
    cr_assert_str_eq(program_output("run", 1), "own 0, put 2, got 4, neighbour 8\n");
}

Test(mpi, an_unmatched_send_can_be_cancelled)
{
    assert_status(RUN_MISHAP("cancel"), 0);
    cr_assert_str_eq(program_output("run", 1), "cancelled 1 1, then 7\n");
}

Test(mpi, local_calls_never_switch_ranks)
{
    assert_status(RUN_MISHAP("churn", "--wall-limit", "60s"), 0);
    cr_assert_str_eq(program_output("run", 1), "0.100000\n");
}

Test(mpi, mistakes_are_named)
{
    assert_contains(RUN_MISHAP("overrun").out, "MPI_ERR_RMA_RANGE in MPI_Put");
    assert_contains(RUN_MISHAP("deadlock").out, "MPI_Win_lock for rank 1");
    assert_contains(RUN_MISHAP("mismatch").out, "MPI_Comm_split");
    Ran refused = RUN_MISHAP("port");
    assert_status(refused, 2);
    assert_contains(refused.err, "MPI_Open_port");
}

Test(mpi, timing_only_files_have_their_size)
{
    assert_status(RUN_MISHAP("large-file", "--set", "payload=timing-only"), 0);
    cr_assert_str_eq(program_output("run", 0), "16000000000 bytes, read 500000000\n");
}
