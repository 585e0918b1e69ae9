#include "sim/base/paths.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(report, .init = scratch_enter, .fini = scratch_leave);

#define SMALL_JOB \
    "program: [train-mlp, --steps, 40, --evaluate-every, 10, --test-samples, 100, --hidden, 8]\nranks: 4\n"

static void run_with_dead_uplink(void)
{
    write_file("run.yaml", SMALL_JOB "platform: {tree: '2;2,2;1,2;1,1'}\n"
                                     "faults: [{kind: link-down, link: 'leaf0:spine1', step: 10}]\n");
    assert_status(RUN_FAULTLINE("run", "run.yaml", "--out", "out"), 0);
}

/* Runs `script` at the end of the page, and returns the console's one message, which the script must log. The
 * page's policy turns any request into another message. */
static char *drive(const char *path, const char *script)
{
    assert_contains(read_file(path), "default-src 'none'");
    write_file("driven.html",
               g_strconcat(read_file(path), "<script>onload = () => {", script, "}</script>", NULL));
    Ran ran =
        RUN("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=browser", "--enable-logging=stderr",
            "--dump-dom", g_filename_to_uri(g_canonicalize_filename("driven.html", NULL), NULL, NULL),
            geteuid() == 0 ? "--no-sandbox" : NULL);
    assert_status(ran, 0);
    const char *message = strstr(ran.err, ":CONSOLE");
    cr_assert(message && !strstr(message + 1, ":CONSOLE"), "%s", ran.err);
    return g_strndup(message, strcspn(message, "\n"));
}

Test(report, in_a_browser_the_slider_moves_traffic_off_a_dead_link_without_an_error_or_a_request)
{
    run_with_dead_uplink();
    char *seen = drive(
        "out/report.html",
        "const slider = document.querySelector('#fabric input');"
        "const path = name => [...document.querySelectorAll('.links path')].find(p => p.textContent == name);"
        "const at = frame => { slider.value = frame; slider.dispatchEvent(new Event('input'));"
        "  return {dead: getComputedStyle(path('leaf0:spine1')).strokeDasharray != 'none',"
        "          other: parseFloat(getComputedStyle(path('leaf0:spine0')).strokeWidth),"
        "          note: document.querySelector('output').textContent.includes('link-down')}; };"
        "const before = at(1), after = at(slider.max - 1);"
        "console.log([before.dead, before.note, after.dead, after.note, after.other > before.other,"
        "  performance.getEntriesByType('resource').length,"
        "  ...[...document.querySelectorAll('figure:has(svg path)')].map(f => f.id)].join(' '));");
    assert_contains(seen, "\"false false true true true 0 throughput loss-time loss-step accuracy-time "
                          "accuracy-step progress recovery fabric ranks\"");
}

Test(report, markup_backticks_and_formulas_stay_text)
{
    write_file("topology.conf", "SwitchName=s1 Nodes=<b>`touch${IFS}ran`,@SUM(1)\n");
    write_file("say.c",
               "#include <mpi.h>\n#include <stdio.h>\n#include <unistd.h>\n"
               "int main(int c, char **v) { MPI_Init(&c, &v); for (int i = 1; i < 4; i++) {\n"
               "usleep(50000); int x = i; MPI_Bcast(&x, 1, MPI_INT, 0, MPI_COMM_WORLD);\n"
               "printf(\"step=%d <b>`touch ran`</script> value %d\\n\", i, i); } MPI_Finalize(); }\n");
    assert_status(RUN(BUILD_DIR "/bin/faultline-cc", "say.c", "-o", "say"), 0);
    write_file("run.yaml", "program: [./say]\nranks: 2\ncompute: declared\nplatform: topology.conf\n"
                           "metrics: {\"=<b>'`touch ran`';system('touch ran')#\": 'value ([0-9])'}\n"
                           "faults: [{kind: straggler, node: job, pick: 2, slowdown: 2}]\n");
    const char *out = "<b>`touch ran`";
    assert_status(RUN_FAULTLINE("run", "run.yaml", "--out", out), 0);
    assert_status(RUN_FAULTLINE("report", out, out, "--figures", "svg", "--trace", "--out", "both.html"), 0);
    const char *pages[] = {read_file("both.html"), read_file(g_build_filename(out, "report.html", NULL))};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        assert_contains(pages[i], "<title>&lt;b&gt;`touch${IFS}ran`</title>");
        assert_contains(pages[i], "&lt;b&gt;&apos;`touch ran`&apos;;system");
        cr_assert(!strstr(pages[i], "<b>`") && !strstr(pages[i], "<b>'") &&
                  !strstr(pages[i], "gnuplot failed"));
    }
    cr_assert_str_empty(RUN("find", ".", "-name", "ran").out);
    cr_assert_null(strstr(read_file(g_build_filename(out, "convergence.csv", NULL)), ",="));
    cr_assert_null(strstr(read_file(g_build_filename(out, "ranks.csv", NULL)), ",@"));
}

static double trace_time_s(const json_t *trace, const char *name, const char *phase)
{
    const json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (g_str_equal(json_string_value(json_object_get(event, "name")), name) &&
            g_str_equal(json_string_value(json_object_get(event, "ph")), phase))
            return json_number_value(json_object_get(event, "ts")) / 1e6;
    }
    return -1;
}

Test(report, figures_and_a_trace_are_saved_and_the_folder_can_be_run_into_again)
{
    run_with_dead_uplink();
    assert_status(RUN_FAULTLINE("report", "out", "--figures", "pdf,svg,png", "--trace"), 0);
    const char *const formats[][2] = {{".pdf", "%PDF"}, {".svg", "<?xml"}, {".png", "\x89PNG"}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        cr_assert_eq(g_strv_length(paths_list("out/figures", formats[i][0])), 9);
        cr_assert(g_str_has_prefix(read_file(g_strconcat("out/figures/fabric", formats[i][0], NULL)),
                                   formats[i][1]));
    }
    json_t *trace = json_load_file("out/trace.json", 0, NULL);
    cr_assert_float_eq(trace_time_s(trace, "link-down", "b"),
                       csv_table_number(result_table("out", "faults.csv"), 0, "start_s"), 1e-9);
    cr_assert_float_eq(trace_time_s(trace, "step 40", "E"),
                       csv_table_number(result_table("out", "throughput.csv"), 39, "time_s"), 1e-9);
    assert_contains(RUN_FAULTLINE("report", "out", "--figures", "jpg").err, "unknown format 'jpg'");
    assert_status(RUN_FAULTLINE("run", "run.yaml", "--out", "out"), 0);
}

Test(report, a_sweep_has_outcomes_curves_and_heat_maps)
{
    assert_status(RUN_FAULTLINE("sweep", "-n", "2", "-j", "1", "--set", "compute=declared", "--fault",
                                "straggler rank=0 slowdown=2", "--vary", "faults.0.slowdown=2,3", "--vary",
                                "faults.0.at=0s,1h", "--out", "out", "--", TEST_PROGRAM("stepper"), "3"),
                  0);
    const char *page = read_file("out/report.html");
    const char *const parts[] = {"id=\"outcomes\"", "not-injected", "id=\"slowdown\"", "id=\"slowdown-map\""};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
    cr_assert_null(strstr(page, "gnuplot failed"));
}
