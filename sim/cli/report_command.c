#include "sim/base/error.h"
#include "sim/cli/command.h"
#include "sim/job/folder.h"
#include "sim/report/report.h"

#include <stdio.h>

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *out = NULL;
    const GOptionEntry entries[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
         "The page to write (default: report.html or comparison.html in the first DIR)", "FILE"},
        {0}};
    if (!command_parse(&report_command, entries, NULL, &argc, &argv, error))
        return 0;
    if (argc < 2)
        return error_bad_input(error, "name the folder of at least one run");
    g_autofree char *page = report_html((const char *const *)argv + 1, error);
    if (!page)
        return 0;
    if (!out)
        out = folder_add(argv[1], argc > 2 ? "comparison.html" : "report.html");
    if (g_file_set_contents(out, page, -1, error))
        printf("Wrote %s\n", out);
    return 0;
}

const Command report_command = {"report", "DIR...", "Draw a run again, or lay several over one another",
                                "  faultline report results/ucx\n"
                                "  faultline report results/ucx results/nccl --out stacks.html\n",
                                run};
