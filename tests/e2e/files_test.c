#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

TestSuite(files, .init = scratch_enter, .fini = scratch_leave);

/* `options` and `script` are words between spaces. */
static Ran simulate(const char *options, const char *script)
{
    char **start = g_strsplit(g_strconcat("run -n 1 --set compute=declared ", options, " --", NULL), " ", -1);
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, FAULTLINE);
    g_strv_builder_addv(command, (const char **)start);
    g_strv_builder_add(command, TEST_PROGRAM("process_files"));
    g_strv_builder_addv(command, (const char **)g_strsplit(script, " ", -1));
    return run_argv((const char *const *)g_strv_builder_end(command));
}

static void plant_tree(const char *root)
{
    const char *const paths[] = {"home/x", "home/y", "home/d/x", "home/d/e/y", "x", "beside/y"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        write_file(g_build_filename(root, paths[i], NULL), paths[i]);
}

static char *random_script(GRand *chance)
{
    const char *const operations[] = {"w",          "a",     "r+",       "wx",     "stream", "read", "remove",
                                      "remove-all", "mkdir", "truncate", "rename", "rename", "tree"};
    const char *const paths[] = {"x",    "y",         "z",           "d",         "d/x",
                                 "d/z",  "d/e",       "d/e/y",       "z/x",       "../x",
                                 "../z", "../beside", "../beside/y", "../home/y", "./x"};
    GString *script = g_string_new(NULL);
    for (int i = 0; i < 40; i++) {
        g_string_append(script, operations[g_rand_int_range(chance, 0, G_N_ELEMENTS(operations))]);
        for (int operand = 0; operand < 2; operand++)
            g_string_append_printf(script, " %s", paths[g_rand_int_range(chance, 0, G_N_ELEMENTS(paths))]);
        g_string_append_c(script, ' ');
    }
    return g_string_free(g_string_append(script, "tree . - tree ../beside - read ../x - glob */* -"), false);
}

Test(files, random_operations_match_a_real_folder_and_spare_the_users)
{
    assert_status(RUN("g++", "-DWITHOUT_MPI", SOURCE_DIR "/tests/programs/process_files.cpp", "-o", "native"),
                  0);
    plant_tree("user");
    plant_tree("pristine");
    for (guint32 seed = 0; seed < 12; seed++) {
        char *script = random_script(g_rand_new_with_seed(seed));
        char *real = g_strdup_printf("real%u", seed), *out = g_strdup_printf("../../run%u", seed);
        plant_tree(real);
        Ran expected = RUN("sh", "-c", "set -f; cd $0/home && ../../native $1", real, script);
        cr_assert_eq(g_chdir("user/home"), 0);
        assert_status(simulate(g_strconcat("--out ", out, NULL), script), 0);
        cr_assert_str_eq(program_output(out, 0), expected.out);
        cr_assert_eq(g_chdir("../.."), 0);
    }
    assert_status(RUN("diff", "-r", "user", "pristine"), 0);
}

Test(files, resolved_paths_and_changed_folders_stay_in_the_run)
{
    write_file("data/log", "old");
    assert_status(simulate("--out run", "resolved data/log 1 chdir data - a log 2 shell cat<log -"), 0);
    assert_contains(program_output("run", 0), "old12");
    cr_assert_str_eq(read_file("run/work/data/log"), "old12");
    cr_assert_str_eq(read_file("data/log"), "old");
}

Test(files, buffers_are_flushed_at_an_exit_and_not_at_a_crash)
{
    assert_status(simulate("--out ended", "leave-open log text"), 0);
    cr_assert_str_eq(read_file("ended/work/log"), "text");
    assert_status(simulate("--out killed", "leave-open log text raise 9 -"), 1);
    cr_assert_str_eq(summary_text("killed", "verdict"), "crashed");
    cr_assert_str_eq(read_file("killed/work/log"), "");
}

Test(files, nothing_is_written_after_the_node_has_crashed)
{
    write_file("crash.yaml", "faults: [{kind: node-crash, node: node0, at: 1s}]\n");
    assert_status(simulate("crash.yaml --out run", "w early 1 sleep 2 - w late 2"), 1);
    cr_assert(g_file_test("run/work/early", G_FILE_TEST_EXISTS));
    cr_assert_not(g_file_test("run/work/late", G_FILE_TEST_EXISTS));
    cr_assert_str_eq(read_file("run/baseline/work/late"), "2");
}

Test(files, a_restart_finds_what_was_written_and_removed)
{
    write_file("crash.yaml",
               "faults: [{kind: node-crash, node: node0, at: 1s}]\nrecovery: {policy: restart}\n");
    write_file("input", "text");
    assert_status(simulate("crash.yaml --out run", "remove input - a log x sleep 2 -"), 0);
    assert_contains(program_output("run", 0), "remove input -: 0\na log x: 0\nremove input -: No such file");
    cr_assert_str_eq(read_file("run/work/log"), "xx");
    cr_assert_str_eq(read_file("input"), "text");
}
