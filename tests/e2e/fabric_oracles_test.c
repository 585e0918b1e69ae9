/* The fabric against SimGrid's own network and OpenSM's own routes. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <gio/gio.h>
#include <math.h>

TestSuite(fabric_oracles, .init = scratch_enter, .fini = scratch_leave);

static double last_end_s(const char *output)
{
    double last_s = 0;
    int n_ranks = 0;
    for (const char *at = output; (at = strstr(at, "end_s=")); at++, n_ranks++)
        last_s = fmax(last_s, g_ascii_strtod(at + strlen("end_s="), NULL));
    cr_assert_eq(n_ranks, 16, "%s", output);
    return last_s;
}

static void compare_with_smpirun(const char *platform, const char *algorithm, const char *kib,
                                 const char *jitter_us)
{
    write_file("platform.yaml", g_strdup_printf("platform: {%s}\n", platform));
    assert_status(RUN_FAULTLINE("platform", "export", "platform.yaml", "--out", "tree.xml"), 0);
    Ran theirs = RUN("smpirun", "-np", "16", "-platform", "tree.xml", "-hostfile", "hosts", "./spelt",
                     algorithm, kib, "3", jitter_us, "0");
    assert_status(theirs, 0);
    assert_status(RUN_FAULTLINE("run", "-n", "16", "--platform", "platform.yaml", "--set",
                                "transport.stack=ideal", "--set", "compute=declared", "--set",
                                g_strconcat("collectives.allreduce=", algorithm, NULL), "--out", "run", "--",
                                TEST_PROGRAM("allreduce_loop"), "library", kib, "3", jitter_us, "0"),
                  0);
    double ours_s = last_end_s(program_output("run", ALL_RANKS));
    double theirs_s = last_end_s(theirs.out);
    cr_log_info("%s, %s, %s KiB, jitter %s us: %.4f%%", platform, algorithm, kib, jitter_us,
                100 * (ours_s / theirs_s - 1));
    cr_expect_float_eq(ours_s / theirs_s, 1, 0.01,
                       "%s, %s, %s KiB, jitter %s us: %g s against smpirun's %g s", platform, algorithm, kib,
                       jitter_us, ours_s, theirs_s);
}

Test(fabric_oracles, the_ideal_stack_gives_the_times_of_smpirun)
{
    assert_status(RUN("smpicc", "-O1", SOURCE_DIR "/tests/programs/allreduce_loop.c", "-o", "spelt"), 0);
    GString *hosts = g_string_new("");
    for (int node = 0; node < 16; node++)
        g_string_append_printf(hosts, "node%d\n", node);
    write_file("hosts", hosts->str);
    const char *const platforms[] = {
        "tree: '2;4,4;1,4;1,1'", "tree: '2;8,2;1,2;1,1', rate: EDR", "tree: '3;4,2,2;1,2,1;1,1,1'",
        "tree: '2;4,4;1,2;1,1', link_rates: {'node3:leaf0': 1x, 'leaf2:spine1': EDR}"};
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        compare_with_smpirun(platforms[i], "ring", i % 2 ? "2048" : "64", "40");
        compare_with_smpirun(platforms[i], "recursive-doubling", i % 2 ? "512" : "256", i ? "40" : "0");
    }
    compare_with_smpirun(platforms[0], "recursive-doubling", "1", "0");
}

/* ibsim and OpenSM meet on a local socket that is named after this test's folder. */
static void route_with_opensm(void)
{
    char *folder = g_get_current_dir();
    g_setenv("IBSIM_SOCKNAME", g_path_get_basename(folder), true);
    g_setenv("OSM_CACHE_DIR", folder, true);
    g_setenv("OSM_TMP_DIR", folder, true);
    GSubprocess *ibsim =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                         "timeout", "120", "ibsim", "-s", "-n", "tree.net", NULL);
    cr_assert_not_null(ibsim);
    const char *opensm = g_file_test("/usr/sbin/opensm", G_FILE_TEST_EXISTS) ? "/usr/sbin/opensm" : "opensm";
    Ran ran = RUN("ibsim-run", opensm, "-o", "-R", "ftree", "-D", "0x43", "-f", "opensm.log",
                  "--dump_files_dir", folder);
    g_subprocess_send_signal(ibsim, SIGTERM);
    g_subprocess_wait(ibsim, NULL, NULL);
    assert_status(ran, 0);
    assert_contains(read_file("opensm.log"), "ftree tables configured");
    assert_status(RUN("rm", "-f", "opensm.log", "guid2lid", "guid2mkey", "neighbors"), 0);
}

Test(fabric_oracles, ftree_takes_the_paths_of_opensm)
{
    const char *const trees[] = {"2;4,4;1,4;1,1",       "2;6,5;1,4;1,1",       "2;8,4;1,2;1,4",
                                 "3;4,4,3;1,4,4;1,1,1", "3;3,3,3;1,2,2;1,1,1", "3;4,2,3;1,2,2;1,2,2"};
    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        write_file("tree.yaml", g_strdup_printf("platform: {tree: '%s', rate: QDR}\n", trees[i]));
        assert_status(
            RUN_FAULTLINE("platform", "export", "tree.yaml", "--format", "ibsim", "--out", "tree.net"), 0);
        route_with_opensm();
        Ran theirs =
            RUN_FAULTLINE("platform", "routes", "tree.net", "--set", "platform.tables=opensm-lfts.dump");
        assert_status(theirs, 0);
        assert_contains(theirs.out, "node0/hca0 -> leaf0");
        cr_expect(g_str_equal(RUN_FAULTLINE("platform", "routes", "tree.yaml").out, theirs.out), "%s",
                  trees[i]);
        cr_expect(g_str_equal(RUN_FAULTLINE("platform", "routes", "tree.net").out, theirs.out),
                  "%s, imported", trees[i]);
    }
}
