#include "sim/base/error.h"
#include "sim/cli/run_options.h"
#include "sim/job/interrupt.h"
#include "sim/study/task.h"

static int run(int argc, char **argv, GError **error)
{
    JobOptions options = {0};
    gboolean no_baseline = FALSE;
    const GOptionEntry entries[] = {
        {"no-baseline", 0, 0, G_OPTION_ARG_NONE, &no_baseline, "Do not compare with the healthy run", NULL},
        {0}};
    if (!command_parse(&task_command, entries, limit_options_new(&options.engine), &argc, &argv, error))
        return 0;
    if (argc < 3)
        return error_bad_input(error, "expected %s, as in a study's manifest.txt", task_command.arguments);
    options.no_baseline = no_baseline;
    interrupt_catch();
    task_run(argv[1], (const char *const *)argv + 2, &options, error);
    return interrupt_signal() ? 128 + interrupt_signal() : 0;
}

const Command task_command = {"task", "DIR ID...", "Run one line of a study's manifest",
                              "  parallel < results/outages/manifest.txt\n", run};
