#include "sim/base/paths.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(examples, .init = scratch_enter, .fini = scratch_leave);

static void check_example(const char *path)
{
    static const char mark[] = "# verdict: ";
    Ran ran = RUN_FAULTLINE("run", path, "--out", "out");
    cr_assert(ran.status == 0 || ran.status == 1, "%s: %s", path, ran.err);
    cr_expect_gt(summary_number("out", "fault_hits"), 0, "%s touches nothing", path);
    cr_expect_str_eq(summary_text("out", "baseline_ending"), "finished", "%s has no healthy run", path);
    const char *stated = strstr(read_file(path), mark);
    if (stated) {
        g_autofree char *verdict = g_strndup(stated + strlen(mark), strcspn(stated + strlen(mark), " \n"));
        cr_expect_str_eq(summary_text("out", "verdict"), verdict, "%s: %s", path, ran.out);
    }
}

static int check_examples_under(const char *folder)
{
    int count = 0;
    g_auto(GStrv) names = paths_list(folder, "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        count += check_examples_under(path);
        /* The demo has a test of its own. */
        if (g_str_has_suffix(path, ".yaml") && strcmp(*name, "demo.yaml") != 0) {
            check_example(path);
            count++;
        }
    }
    return count;
}

Test(examples, every_fault_example_strikes_and_gives_the_verdict_that_it_states)
{
    cr_assert_gt(check_examples_under(SOURCE_DIR "/fault-models"), 0);
}

Test(examples, every_list_has_entries)
{
    const char *const lists[][2] = {{"faults", "node-crash"},
                                    {"platforms", " "},
                                    {"collectives", "rabenseifner"},
                                    {"workloads", "train-mlp"},
                                    {"keys", "recovery.restart_delay"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        Ran ran = RUN_FAULTLINE("list", lists[i][0]);
        assert_contains(ran.out, lists[i][1]);
        cr_assert_null(strstr(ran.out, "(null)"), "%s", ran.out);
    }
}
