/* Stands in for the engine: runs one attempt of a scenario on a real MPI, and tells the supervisor of it. */
#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/live/launcher/command_line.h"
#include "sim/live/launcher/merger.h"
#include "sim/live/live.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOG_FILE "mpirun.log"

enum { POLL_US = 50000, QUOTED_LOG_BYTES = 1200 };

static struct {
    int records_fd, attempt;
    double after_s;
    char *carry_path;
} options = {-1, 1};

static volatile sig_atomic_t is_told_to_stop;

static void note_stop(int signal_number G_GNUC_UNUSED)
{
    is_told_to_stop = 1;
}

static bool launch(const Scenario *scenario, const char *scenario_path, GPid *pid, GError **error)
{
    g_auto(GStrv) variables =
        command_line_variables(scenario, scenario_path, options.carry_path, options.after_s);
    g_auto(GStrv) words = command_line_words(scenario, variables);
    for (char **variable = variables; *variable; variable++)
        putenv(g_strdup(*variable));
    paths_remove_tree(LIVE_FOLDER, NULL);
    g_mkdir(LIVE_FOLDER, 0777);
    int log = open(LOG_FILE, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    int input = open(scenario->runtime.stdin_path ? scenario->runtime.stdin_path : "/dev/null", O_RDONLY);
    bool is_started = g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, pid,
                                             input, log, log, error);
    close(log);
    close(input);
    return is_started;
}

/* Returns the wait status. */
static int follow(GPid pid, Merger *merger, double time_limit_s)
{
    int status = 0;
    bool is_stopping = false;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        g_usleep(POLL_US);
        merger_poll(merger);
        if (merger_time_s(merger) > time_limit_s)
            is_told_to_stop = 1;
        if (is_told_to_stop && !is_stopping)
            kill(pid, SIGTERM);
        is_stopping = is_told_to_stop;
    }
    merger_finish(merger);
    return status;
}

static char *quote_log(const char *lead)
{
    g_autofree char *log = NULL;
    g_file_get_contents(LOG_FILE, &log, NULL, NULL);
    const char *text = log ? g_strstrip(log) : "";
    g_autofree char *end = g_utf8_make_valid(text + MAX(0, (gssize)strlen(text) - QUOTED_LOG_BYTES), -1);
    return g_strconcat(lead, *end ? ". Its last words:\n" : "", end, NULL);
}

/* Its text is not freed. */
static Record describe_end(const Merger *merger, int status)
{
    const Record *cause = merger_cause(merger);
    if (cause)
        return *cause;
    if (is_told_to_stop)
        return (Record){RECORD_END, ENDING_HUNG, .target = "job", .text = "the job was still running"};
    if (merger_ranks_heard(merger) == 0)
        return (Record){
            RECORD_END, ENDING_REFUSED,
            .text = quote_log("no rank of the command reached MPI_Init; it must start a C, C++ or Python "
                              "program that loads Open MPI as a shared library")};
    if (status == 0)
        return (Record){RECORD_END, ENDING_FINISHED};
    /* Launchers report a rank's signal as shells do. */
    int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    g_autofree char *lead = g_strdup_printf("the launcher exited with status %d", code);
    return (Record){RECORD_END, code > 128 && code < 128 + SIGRTMIN ? ENDING_CRASHED : ENDING_ABORTED,
                    .target = "job", .text = quote_log(lead)};
}

static bool run_attempt(const char *scenario_path, Recorder *out, GError **error)
{
    g_autoptr(Scenario) scenario = scenario_load(scenario_path, error);
    GPid pid;
    if (!scenario || !launch(scenario, scenario_path, &pid, error))
        return false;
    if (options.attempt > 1)
        record_event(out, options.after_s, "restart", "job", "the command is run again");
    record(out, (Record){RECORD_START, .time_s = options.after_s});
    record(out, (Record){RECORD_FIGURE, .time_s = options.after_s, .name = "source", .text = "live"});
    Merger *merger = merger_new(scenario->ranks, options.after_s, out);
    int status = follow(pid, merger, scenario->runtime.time_limit_s);
    paths_remove_tree(LIVE_FOLDER, NULL);
    Record end = describe_end(merger, status);
    end.time_s = merger_time_s(merger);
    if (end.index == ENDING_ABORTED || end.index == ENDING_CRASHED)
        record_event(out, end.time_s, "abort", end.target, "%.*s", (int)strcspn(end.text, "\n"), end.text);
    record(out, end);
    merger_free(merger);
    return true;
}

int main(int argc, char **argv)
{
    const GOptionEntry entries[] = {{"records", 0, 0, G_OPTION_ARG_INT, &options.records_fd},
                                    {"attempt", 0, 0, G_OPTION_ARG_INT, &options.attempt},
                                    {"after", 0, 0, G_OPTION_ARG_DOUBLE, &options.after_s},
                                    {"carry", 0, 0, G_OPTION_ARG_FILENAME, &options.carry_path},
                                    {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("SCENARIO");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc != 2 || options.records_fd < 0) {
        g_printerr("faultline-live is started by `faultline live`\n");
        return ERROR_BAD_INPUT;
    }
    signal(SIGTERM, note_stop);
    g_autofree Recorder *out = recorder_new_for_fd(options.records_fd);
    g_autoptr(GError) error = NULL;
    if (!run_attempt(argv[1], out, &error))
        record(out, (Record){RECORD_END, ENDING_REFUSED, options.after_s, .text = error->message});
    return 0;
}
