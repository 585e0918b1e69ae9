#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/cli/command.h"
#include "sim/job/folder.h"
#include "sim/report/report.h"
#include "sim/report/run_view.h"

#include <math.h>
#include <stdio.h>

static bool save_figures(const Page *page, const char *formats, const char *folder, GError **error)
{
    g_auto(GStrv) list = g_strsplit(formats, ",", -1);
    g_autofree char *path = folder_add(folder, "figures");
    if (!figures_save(page->figures, (const char *const *)list, path, error))
        return false;
    printf("Wrote %u figures in %s\n", page->figures->len, path);
    return true;
}

static bool save_trace(const char *folder, GError **error)
{
    g_autoptr(RunView) run = run_view_read(folder, "", error);
    g_autofree char *path = run ? folder_add(folder, "trace.json") : NULL;
    if (!path || !trace_write(run, path, error))
        return false;
    printf("Wrote %s\n", path);
    return true;
}

static bool save_page(const Page *page, const char *path, GError **error)
{
    g_autofree char *html = page_html(page);
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents(path, html, -1, &failure))
        return error_bad_input(error, "cannot write %s: %s", path, failure->message);
    printf("Wrote %s\n", path);
    return true;
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *out = NULL;
    g_autofree char *formats = NULL;
    g_autofree char *at = NULL;
    gboolean wants_trace = FALSE;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
         "The page to write (default: report.html or comparison.html in the first DIR)", "FILE"},
        {"figures", 0, 0, G_OPTION_ARG_FILENAME, &formats,
         "Also save each figure under figures/ in the first DIR", "pdf,svg,png"},
        {"at", 0, 0, G_OPTION_ARG_FILENAME, &at, "Show the fabric at this simulated time", "TIME"},
        {"trace", 0, 0, G_OPTION_ARG_NONE, &wants_trace, "Also write trace.json, for Perfetto, in each DIR",
         NULL},
        {0}};
    double at_s = NAN;
    if (!command_parse(&report_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (at && !quantity_parse(QUANTITY_TIME, at, &at_s, error)) {
        g_prefix_error(error, "--at: ");
        return 0;
    }
    if (argc < 2)
        return error_bad_input(error, "name the folder of at least one run, or of a sweep");
    g_autoptr(Page) page = report_page((const char *const *)argv + 1, at_s, error);
    if (!page || (formats && !save_figures(page, formats, argv[1], error)))
        return 0;
    if (!out)
        out = folder_add(argv[1], argc > 2 ? "comparison.html" : "report.html");
    bool is_saved = save_page(page, out, error);
    for (int i = 1; i < argc && is_saved && wants_trace; i++)
        is_saved = save_trace(argv[i], error);
    return 0;
}

const Command report_command = {"report", "DIR...",
                                "Draw a run or a sweep again, or lay several runs over one another",
                                "  faultline report results/ucx\n"
                                "  faultline report results/ucx --figures pdf,svg,png --at 3s --trace\n"
                                "  faultline report results/ucx results/nccl --out stacks.html\n",
                                run};
