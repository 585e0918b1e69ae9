#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(install, .init = scratch_enter, .fini = scratch_leave);

Test(install, a_moved_installation_builds_and_runs_programs)
{
    g_autofree char *prefix = g_canonicalize_filename("first", NULL);
    assert_status(RUN("cmake", "--install", BUILD_DIR, "--prefix", prefix), 0);
    cr_assert_eq(rename("first", "moved to é"), 0);
    assert_status(
        RUN("moved to é/bin/faultline-cc", SOURCE_DIR "/tests/programs/serial_sums.c", "-o", "sums"), 0);
    assert_status(
        RUN("moved to é/bin/faultline", "run", "-n", "3", "--platform", "teaching-4", "--", "./sums"), 0);
    assert_status(RUN("moved to é/bin/faultline", "run", "-n", "2", "--", "train-mlp", "--steps", "2"), 0);
    assert_contains(read_file("moved to é/share/man/man1/faultline.1"), "sweep");

    Ran completed = RUN("bash", "-c",
                        ". 'moved to é/share/bash-completion/completions/faultline'; COMP_WORDS=(faultline "
                        "run --fault link-do);"
                        "COMP_CWORD=3; _faultline 'moved to é/bin/faultline'; echo \"${COMPREPLY[@]}\"");
    cr_assert_str_eq(completed.out, "link-down\n");
}
