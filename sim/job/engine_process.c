#include "sim/job/engine_process.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RECORDS_FD = 3, PIPE_BYTES = 1 << 20, KEPT_NOISE_BYTES = 2000, GRACE_S = 3 };

const Param engine_limit_params[] = {
    {"watchdog", PARAM_TIME, offsetof(EngineOptions, watchdog_s), "2min", .min = 0.5,
     .help = "Call the job hung after this wall time without progress (default: 2min)"},
    {"wall-limit", PARAM_TIME, offsetof(EngineOptions, wall_limit_s), .min = 0.1,
     .help = "Call a run hung after this wall time"},
    {"memory-limit", PARAM_BYTES, offsetof(EngineOptions, memory_limit_bytes), .min = 1e6,
     .help = "Call a run crashed when it uses more memory than this"},
    {0},
};

struct EngineProcess {
    EngineOptions options;
    Recorder *recorder;
    GPid pid;
    pid_t guard; /* leads the engine's process group */
    int lifeline_fd, records_fd, noise_fd;
    GByteArray *unread;
    GString *noise;
    gint64 began_us, heard_us, stopped_us;
    char *stop_reason; /* set once we have told it to stop */
    Ending stop_ending;
    double time_s;
    bool has_ended, is_garbled;
};

/* Kills its group when the lifeline closes, as it does however the supervisor dies. */
static pid_t start_guard(int *lifeline_fd)
{
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
        return -1;
    pid_t guard = fork();
    if (guard == 0) {
        setpgid(0, 0);
        dup2(ends[0], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        for (char byte; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;)
            continue;
        kill(-getpid(), SIGKILL);
        _exit(0);
    }
    close(ends[0]);
    *lifeline_fd = ends[1];
    if (guard > 0)
        setpgid(guard, guard);
    return guard;
}

static void prepare_child(void *data)
{
    setpgid(0, ((EngineProcess *)data)->guard);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool spawn(EngineProcess *engine, const char *const *arguments, const char *work_folder,
                  GError **error)
{
    int records[2], noise[2];
    if (!g_unix_open_pipe(records, FD_CLOEXEC, error) || !g_unix_open_pipe(noise, FD_CLOEXEC, error))
        return false;
    engine->records_fd = records[0];
    engine->noise_fd = noise[0];
    fcntl(records[0], F_SETPIPE_SZ, PIPE_BYTES);
    g_unix_set_fd_nonblocking(records[0], TRUE, NULL);
    g_unix_set_fd_nonblocking(noise[0], TRUE, NULL);
    g_autofree char *path = paths_installed("lib/faultline/faultline-engine");
    g_autofree char *fd_text = g_strdup_printf("%d", RECORDS_FD);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, engine->options.command ? (const char **)engine->options.command
                                                         : (const char *[]){path, NULL});
    g_strv_builder_addv(builder, (const char **)arguments);
    g_strv_builder_add_many(builder, "--records", fd_text, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    /* GLib's slice allocator reads the clock under a lock, and a rank that reads the clock may yield to
     * another. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "G_SLICE", "always-malloc", TRUE);
    /* A program that adopts the user's locale would print its metrics with a decimal comma. */
    environment = g_environ_setenv(environment, "LC_ALL", "C.UTF-8", TRUE);
    /* Thousands of ranks free their requests together; malloc's own cache holds seven of a size. */
    environment = g_environ_setenv(environment, "GLIBC_TUNABLES", "glibc.malloc.tcache_count=2048", FALSE);
    bool is_started = g_spawn_async_with_pipes_and_fds(
        work_folder, (const char *const *)argv, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL, prepare_child, engine, -1, noise[1],
        noise[1], &records[1], &(int){RECORDS_FD}, 1, &engine->pid, NULL, NULL, NULL, error);
    close(records[1]);
    close(noise[1]);
    return is_started;
}

EngineProcess *engine_process_start(const char *const *arguments, const char *work_folder,
                                    const EngineOptions *options, gint64 began_us, Recorder *recorder,
                                    GError **error)
{
    EngineProcess *engine = g_new(EngineProcess, 1);
    *engine = (EngineProcess){*options,
                              recorder,
                              .lifeline_fd = -1,
                              .records_fd = -1,
                              .noise_fd = -1,
                              .unread = g_byte_array_new(),
                              .noise = g_string_new(NULL),
                              .began_us = began_us,
                              .heard_us = g_get_monotonic_time()};
    engine->guard = start_guard(&engine->lifeline_fd);
    g_autoptr(GError) failure = NULL;
    if (engine->guard > 0 && spawn(engine, arguments, work_folder, &failure))
        return engine;
    error_simulator(error, "cannot start the engine: %s", failure ? failure->message : g_strerror(errno));
    engine_process_free(engine);
    return NULL;
}

void engine_process_poll_fds(const EngineProcess *engine, struct pollfd fds[ENGINE_POLL_FDS])
{
    fds[0] = (struct pollfd){engine->records_fd, POLLIN};
    fds[1] = (struct pollfd){engine->noise_fd, POLLIN};
}

static void pass_on(EngineProcess *engine, Record item)
{
    g_autofree char *reason = NULL;
    if (item.kind == RECORD_END && item.index == ENDING_HUNG && engine->stop_reason)
        item.text = reason = g_strconcat(engine->stop_reason, *item.text ? ": " : "", item.text, NULL);
    engine->time_s = item.time_s;
    engine->has_ended = item.kind == RECORD_END;
    record(engine->recorder, item);
}

/* Returns what read() does. */
static ssize_t read_records(EngineProcess *engine)
{
    GByteArray *unread = engine->unread;
    guint kept = unread->len;
    g_byte_array_set_size(unread, kept + PIPE_BYTES);
    ssize_t got = read(engine->records_fd, unread->data + kept, PIPE_BYTES);
    g_byte_array_set_size(unread, kept + (guint)MAX(got, 0));
    guint used = 0;
    Record item;
    for (gssize length; !engine->has_ended && !engine->is_garbled &&
                        (length = record_decode(unread->data + used, unread->len - used, &item));) {
        engine->is_garbled = length < 0 || (item.kind == RECORD_END && (guint)item.index > ENDING_FAILED);
        if (engine->is_garbled)
            break;
        pass_on(engine, item);
        used += (guint)length;
    }
    g_byte_array_remove_range(unread, 0, used);
    if (used)
        engine->heard_us = g_get_monotonic_time();
    return got;
}

static void read_noise(EngineProcess *engine)
{
    char bytes[1 << 16];
    ssize_t got = read(engine->noise_fd, bytes, sizeof bytes);
    if (got == 0) {
        close(engine->noise_fd);
        engine->noise_fd = -1;
    }
    g_string_append_len(engine->noise, bytes, MAX(got, 0));
    g_string_erase(engine->noise, 0, MAX(0, (gssize)engine->noise->len - KEPT_NOISE_BYTES));
}

static double resident_bytes(GPid pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *text = NULL;
    const char *second = g_file_get_contents(path, &text, NULL, NULL) ? strchr(text, ' ') : NULL;
    return second ? g_ascii_strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static double seconds_since(gint64 time_us)
{
    return (double)(g_get_monotonic_time() - time_us) / G_USEC_PER_SEC;
}

/* A hung engine is asked to say where its ranks stand. */
static void stop(EngineProcess *engine, Ending ending, const char *cause, const char *limit)
{
    g_autofree char *amount = param_format(params_find(engine_limit_params, limit), &engine->options);
    engine->stop_reason = g_strdup_printf(STOPPED_BY_LIMIT "%s (--%s %s)", cause, limit, amount);
    engine->stop_ending = ending;
    engine->stopped_us = g_get_monotonic_time();
    kill(engine->pid, ending == ENDING_HUNG ? SIGTERM : SIGKILL);
}

static void enforce_limits(EngineProcess *engine)
{
    const EngineOptions *options = &engine->options;
    if (engine->stop_reason) {
        if (seconds_since(engine->stopped_us) > GRACE_S)
            kill(engine->pid, SIGKILL);
    } else if (seconds_since(engine->heard_us) > options->watchdog_s) {
        stop(engine, ENDING_HUNG, "for making no progress", "watchdog");
    } else if (seconds_since(engine->began_us) > options->wall_limit_s) {
        stop(engine, ENDING_HUNG, "for taking too long", "wall-limit");
    } else if (!isnan(options->memory_limit_bytes) &&
               resident_bytes(engine->pid) > options->memory_limit_bytes) {
        stop(engine, ENDING_CRASHED, "for using too much memory", "memory-limit");
    }
}

/* Returns the engine's wait status. */
static int reap(EngineProcess *engine)
{
    int status = 0;
    if (engine->guard > 0) {
        kill(-engine->guard, SIGKILL);
        waitpid(engine->guard, NULL, 0);
    }
    if (engine->pid) {
        kill(engine->pid, SIGKILL);
        waitpid(engine->pid, &status, 0);
        while (read_records(engine) > 0)
            continue;
        read_noise(engine);
    }
    engine->guard = engine->pid = 0;
    return status;
}

static void make_up_end(EngineProcess *engine, int status)
{
    g_autofree char *how =
        engine->is_garbled ? g_strdup("sent bytes that are no record")
        : WIFSIGNALED(status)
            ? g_strdup_printf("died of signal %d (%s)%s", WTERMSIG(status), g_strsignal(WTERMSIG(status)),
                              WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "")
            : g_strdup_printf("exited with status %d", WEXITSTATUS(status));
    const char *noise = g_strstrip(engine->noise->str);
    g_autofree char *failure =
        g_strdup_printf("the engine %s%s%s", how, *noise ? ". Its last words:\n" : "", noise);
    bool is_stopped = engine->stop_reason != NULL;
    record(engine->recorder,
           (Record){RECORD_END, (int)(is_stopped ? engine->stop_ending : ENDING_FAILED), engine->time_s,
                    .target = "", .text = is_stopped ? engine->stop_reason : failure});
}

static bool has_exited(const EngineProcess *engine)
{
    siginfo_t child = {0};
    return waitid(P_PID, engine->pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid;
}

bool engine_process_serve(EngineProcess *engine)
{
    read_noise(engine);
    ssize_t got = read_records(engine);
    /* A process that the program started may hold the pipe open. */
    if (got != 0 && !engine->has_ended && !engine->is_garbled && !has_exited(engine)) {
        enforce_limits(engine);
        return true;
    }
    int status = reap(engine);
    if (!engine->has_ended)
        make_up_end(engine, status);
    return false;
}

void engine_process_free(EngineProcess *engine)
{
    reap(engine);
    close(engine->lifeline_fd);
    close(engine->records_fd);
    close(engine->noise_fd);
    g_byte_array_unref(engine->unread);
    g_string_free(engine->noise, TRUE);
    g_free(engine->stop_reason);
    g_free(engine);
}
