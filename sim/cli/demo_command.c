#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/cli/run_options.h"

#include <stdio.h>

static int run(int argc, char **argv, GError **error)
{
    g_auto(RunOptions) options = {0};
    if (!run_options_parse(&options, &demo_command, NULL, argc, argv, error))
        return 0;
    if (options.request.file)
        return error_bad_input(error, "the demo has its own scenario; use 'faultline run %s'",
                               options.request.file);
    options.request.file = paths_installed("share/faultline/fault-models/demo.yaml");
    printf("Running %s\n\n", options.request.file);
    fflush(stdout);
    return run_and_report(&options, error);
}

const Command demo_command = {"demo", "",
                              "Train on 16 ranks through a link failure, a latency spike and a node crash",
                              "  faultline demo\n"
                              "  faultline demo --set recovery.policy=none\n",
                              run};
