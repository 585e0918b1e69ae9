/* Runs on machines that are not set up as ours. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(surroundings, .init = scratch_enter, .fini = scratch_leave);

Test(surroundings, output_that_is_lost_is_a_failure)
{
    Ran ran = RUN("sh", "-c", "\"$0\" list keys > /dev/full", FAULTLINE);
    assert_status(ran, 3);
    assert_contains(ran.err, "cannot write");
}

Test(surroundings, a_program_does_not_see_the_users_locale)
{
    write_file("locale.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                           "int main(void) { return puts(getenv(\"LC_ALL\")) < 0; }\n");
    assert_status(RUN(BUILD_DIR "/bin/faultline-cc", "locale.c", "-o", "shown"), 0);
    g_setenv("LC_ALL", "de_DE.UTF-8", true);
    assert_status(RUN_FAULTLINE("run", "-n", "1", "--out", "out", "--", "./shown"), 0);
    cr_assert_str_eq(program_output("out", 0), "C.UTF-8\n");
}

Test(surroundings, a_sweep_takes_odd_paths_and_counts_joined_to_their_options)
{
    assert_status(RUN_FAULTLINE("sweep", "-n2", "-j1", "--seeds", "2", "--out", "é 'a' \"b\" $c;", "--",
                                TEST_PROGRAM("stepper"), "2"),
                  0);
    cr_assert_eq(count_rows(result_table("é 'a' \"b\" $c;", "runs.csv"), "verdict", "completed"), 2);
}

Test(surroundings, names_that_are_formulas_or_markup_stay_text)
{
    write_file("topology.conf", "SwitchName=s1 Nodes=+1+1,<i>d\n");
    assert_status(RUN_FAULTLINE("run", "-n", "2", "--platform", "topology.conf", "--fault",
                                "straggler node=<i>d slowdown=2", "--out", "out", "--",
                                TEST_PROGRAM("stepper"), "2"),
                  0);
    assert_contains(read_file("out/ranks.csv"), ",'+1+1,");
    assert_contains(read_file("out/report.html"), "&lt;i&gt;d");
    cr_assert_null(strstr(read_file("out/report.html"), "<i>d"));
}

Test(surroundings, a_trace_past_the_limit_is_not_read)
{
    write_file("huge.csv", "");
    cr_assert_eq(truncate("huge.csv", 1 << 30), 0);
    Ran ran = RUN_FAULTLINE("run", "--fault", "trace file=huge.csv");
    assert_status(ran, 2);
    assert_contains(ran.err, "256 MiB");
}
