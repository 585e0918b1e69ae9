#include "tests/support/support.h"

#include <criterion/criterion.h>

#define CC BUILD_DIR "/bin/faultline-cc"

static void copy_project(void)
{
    scratch_enter();
    assert_status(RUN("cp", "-rT", SOURCE_DIR "/tests/programs/projects/sum", "."), 0);
}

TestSuite(builds, .init = copy_project, .fini = scratch_leave);

static void assert_sums(const char *program)
{
    assert_status(RUN_FAULTLINE("run", "-n", "4", "--out", "run", "--", program), 0);
    cr_assert_str_eq(program_output("run", 2), "own=3 sum=10 reductions=1\n");
}

Test(builds, make)
{
    assert_status(RUN("make", "MPICC=" CC), 0);
    assert_sums("./sum");
}

Test(builds, configure)
{
    assert_status(RUN("autoconf"), 0);
    Ran ran = RUN("./configure", "CC=" CC, "CFLAGS=-std=c11");
    assert_status(ran, 0);
    assert_contains(ran.out, "cross compiling... no");
    assert_contains(ran.out, "MPI_Allreduce... yes");
    assert_contains(ran.out, "MPI_Nonexistent... no");
    assert_contains(ran.out, "size of MPI_Aint... 8");
    assert_contains(ran.out, "MPI runs");
}

static void assert_cmake_builds(const char *choice)
{
    assert_status(RUN("cmake", "-G", "Ninja", "-B", "build", choice), 0);
    assert_status(RUN("cmake", "--build", "build"), 0);
    assert_sums("build/sum");
}

Test(builds, cmake_with_the_wrapper_as_compiler)
{
    assert_cmake_builds("-DCMAKE_C_COMPILER=" CC);
}

Test(builds, cmake_with_the_wrapper_as_mpi_compiler)
{
    assert_cmake_builds("-DMPI_C_COMPILER=" CC);
}

Test(builds, a_library_beside_the_program)
{
    assert_status(RUN(CC, "-shared", "tally.c", "-o", "libtally.so"), 0);
    assert_status(RUN(CC, "main.c", "-L.", "-ltally", "-Wl,-rpath,$ORIGIN", "-o", "sum"), 0);
    assert_sums("./sum");
    assert_status(RUN("rm", "libtally.so"), 0);
    Ran ran = RUN_FAULTLINE("run", "--", "./sum");
    assert_status(ran, 2);
    assert_contains(ran.err, "libtally.so");
}

Test(builds, a_program_runs_by_itself_as_one_rank)
{
    assert_status(RUN(CC, "main.c", "tally.c", "-o", "sum"), 0);
    Ran ran = RUN("./sum");
    assert_status(ran, 0);
    cr_assert_str_eq(ran.out, "own=1 sum=1 reductions=1\n");
    assert_contains(RUN_OPENMPI(2, "./sum").err, "faultline run -n");
}

Test(builds, other_programs_are_told_what_to_do)
{
    write_file("train.py", "print(1)\n");
    write_file("job.sh", "#!/bin/sh\n");
    write_file("empty", "");
    write_file("fortran.c", "void mpi_init_(void); int main(void) { mpi_init_(); }\n");
    assert_status(RUN("gcc", "-shared", "-fPIC", "fortran.c", "-o", "fortran"), 0);
    assert_status(RUN("sh", "-c", "head -c 3000 /bin/sh > cut"), 0);
    const char *const cases[][2] = {{TEST_PROGRAM("process_state.openmpi"), "another MPI"},
                                    {"/bin/true", "rebuild it with faultline-cc"},
                                    {"train.py", "Python"},
                                    {"./job.sh", "script"},
                                    {"./fortran", "Fortran"},
                                    {"main.c", "source code"},
                                    {"./empty", "not a program"},
                                    {"./cut", "not a program"},
                                    {"./absent", "absent"},
                                    {"mpirun", "starts the ranks itself"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Ran ran = RUN_FAULTLINE("run", "--out", "run", "--", cases[i][0]);
        assert_status(ran, 2);
        assert_contains(ran.err, cases[i][1]);
    }
    cr_assert_not(g_file_test("run", G_FILE_TEST_EXISTS));
}
