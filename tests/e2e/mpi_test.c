/* Programs see under Faultline what they see under Open MPI. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib.h>

TestSuite(mpi, .init = scratch_enter, .fini = scratch_leave);

/* `program` and `options` are words with spaces between them. */
static char *simulate(int n_ranks, const char *program, const char *options)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    char **words = g_strsplit(program, " ", 0);
    g_strv_builder_add_many(command, FAULTLINE, "run", "--out", "run", "--no-baseline", "-n",
                            g_strdup_printf("%d", n_ranks), NULL);
    g_strv_builder_addv(command, (const char **)g_strsplit(options, " ", 0));
    g_strv_builder_add_many(command, "--", g_strconcat(TEST_PROGRAM(""), words[0], NULL), NULL);
    g_strv_builder_addv(command, (const char **)words + 1);
    assert_status(run_argv((const char *const *)g_strv_builder_end(command)), 0);
    return program_output("run", 0);
}

static char *reference(int n_ranks, const char *program)
{
    char **words = g_strsplit(program, " ", 0);
    words[0] = g_strconcat(TEST_PROGRAM(""), words[0], ".openmpi", NULL);
    Ran ran = run_openmpi_argv(n_ranks, (const char *const *)words);
    assert_status(ran, 0);
    return ran.out;
}

static void assert_agrees(int n_ranks, const char *program, const char *options)
{
    char **expected = g_strsplit(reference(n_ranks, program), "\n", 0);
    char **found = g_strsplit(simulate(n_ranks, program, options), "\n", 0);
    cr_assert_gt(g_strv_length(expected), 20);
    for (int i = 0; expected[i] && found[i]; i++)
        cr_assert_str_eq(found[i], expected[i], "%s on %d ranks, line %d:\n%s\nbut under Open MPI:\n%s",
                         program, n_ranks, i + 1, found[i], expected[i]);
    cr_assert_eq(g_strv_length(found), g_strv_length(expected));
}

Test(mpi, datatypes)
{
    assert_agrees(2, "mpi_datatypes", "");
}

Test(mpi, point_to_point)
{
    assert_agrees(3, "mpi_point_to_point", "");
    assert_agrees(2, "mpi_point_to_point", "--set transport.stack=ideal");
}

Test(mpi, communicators)
{
    assert_agrees(5, "mpi_communicators", "--set platform.ranks_per_node=5");
}

Test(mpi, topologies)
{
    assert_agrees(7, "mpi_topologies", "");
}

Test(mpi, windows)
{
    /* These components need no access to the memory of another process. */
    g_setenv("OMPI_MCA_osc", "sm,pt2pt", true);
    assert_agrees(4, "mpi_windows", "--set platform.ranks_per_node=4");
    assert_agrees(3, "mpi_windows apart", "");
    assert_agrees(3, "mpi_windows apart", "--set transport.stack=ideal --set compute=declared");
}

Test(mpi, files)
{
    assert_agrees(3, "mpi_files", "");
}

Test(mpi, random_programs)
{
    assert_agrees(1, "mpi_random 1 200", "");
    assert_agrees(2, "mpi_random 2 500", "--set transport.stack=ideal");
    assert_agrees(5, "mpi_random 3 500", "");
    assert_agrees(8, "mpi_random 4 500", "--set platform.ranks_per_node=2 --set compute=declared");
}
