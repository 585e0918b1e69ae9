/* What a program becomes when a shell executes it. */
#include "sim/base/error.h"
#include "sim/cli/command.h"
#include "sim/job/engine_process.h"
#include "sim/scenario/scenario.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Recorder recorder;
    int status;
} Terminal;

static int exit_status(const Record *end)
{
    static const char exited[] = "exited with status ";
    const char *own = strstr(end->text, exited);
    switch (end->index) {
    case ENDING_FINISHED:
        return 0;
    case ENDING_REFUSED:
        return ERROR_BAD_INPUT;
    case ENDING_FAILED:
        return ERROR_SIMULATOR;
    default:
        return own ? MAX((int)strtol(own + strlen(exited), NULL, 10), 1) : 1;
    }
}

static void show(Recorder *recorder, const Record *item)
{
    if (item->kind == RECORD_LINE) {
        FILE *stream = item->values[0] != 0 ? stderr : stdout;
        fprintf(stream, "%s\n", item->text);
        fflush(stream);
    } else if (item->kind == RECORD_END) {
        ((Terminal *)recorder)->status = exit_status(item);
        if (item->index != ENDING_FINISHED)
            fprintf(stderr, "faultline: %s\n", item->text);
    }
}

static int run_engine(const char *scenario_path, GError **error)
{
    Terminal terminal = {{show}};
    EngineProcess *engine = engine_process_start(
        (const char *const[]){scenario_path, NULL}, ".",
        &(EngineOptions){.watchdog_s = NAN, .wall_limit_s = NAN, .memory_limit_bytes = NAN}, 0,
        &terminal.recorder, error);
    if (!engine)
        return ERROR_SIMULATOR;
    while (engine_process_serve(engine)) {
        struct pollfd fds[ENGINE_POLL_FDS];
        engine_process_poll_fds(engine, fds);
        poll(fds, ENGINE_POLL_FDS, 100);
    }
    engine_process_free(engine);
    return terminal.status;
}

static int run(int argc, char **argv, GError **error)
{
    if (argc < 2 || argv[1][0] == '-') {
        if (command_parse(&alone_command, NULL, NULL, &argc, &argv, error))
            error_bad_input(error, "name a program, as in `faultline alone ./program`");
        return ERROR_BAD_INPUT;
    }
    g_autoptr(Scenario) scenario = scenario_new(&(ScenarioRequest){.ranks = "1", .program = argv + 1}, error);
    if (!scenario)
        return ERROR_BAD_INPUT;
    /* The engine is not in the terminal's foreground, so it can read anything but the terminal. */
    if (!isatty(STDIN_FILENO))
        scenario->runtime.stdin_path = g_strdup_printf("/proc/%d/fd/0", getpid());
    g_autofree char *yaml = scenario_to_yaml(scenario, error), *path = NULL;
    int fd = yaml ? g_file_open_tmp("faultline-XXXXXX.yaml", &path, error) : -1;
    if (fd < 0)
        return ERROR_SIMULATOR;
    close(fd);
    int status = g_file_set_contents(path, yaml, -1, error) ? run_engine(path, error) : ERROR_SIMULATOR;
    g_remove(path);
    return status;
}

const Command alone_command = {
    .name = "alone",
    .arguments = "PROGRAM [ARGS...]",
    .summary = "Run a program as one rank, here and without results, as executing it does",
    .examples = "  faultline alone ./train --help\n",
    .run = run,
};
