#include "sim/live/rank/session.h"

#include "sim/live/live.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

Session session;

static double host_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double session_now_s(void)
{
    return fmin(host_clock_s() - session.shared->origin_s, session.shared->end_s);
}

char *session_path(const char *name)
{
    return g_build_filename(g_getenv(LIVE_WORK_VARIABLE), name, NULL);
}

bool session_prepare(void)
{
    const char *path = g_getenv(LIVE_SCENARIO_VARIABLE);
    if (!path)
        return false;
    g_autoptr(GError) error = NULL;
    session.scenario = scenario_load(path, &error);
    if (!session.scenario) {
        g_printerr("faultline: %s; every host must see the results folder\n", error->message);
        _exit(2);
    }
    session.start_s = g_ascii_strtod(g_getenv(LIVE_START_VARIABLE), NULL);
    session.shared = mmap(NULL, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    session.shared->end_s = INFINITY;
    session.shared->progress_s = session.start_s;
    return true;
}

void session_open_records(void)
{
    g_autofree char *name = g_strdup_printf(LIVE_RECORDS_FILE, session.shared->rank),
                    *path = session_path(name);
    session.recorder = recorder_new_for_fd(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
}

void session_begin(int rank, bool is_first_on_host)
{
    session.shared->rank = rank;
    session.shared->is_first_on_host = is_first_on_host;
    session.shared->origin_s = host_clock_s() - session.start_s;
    session.shared->has_begun = true;
    session_open_records();
}

void session_end_job(Ending ending, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *who = g_strdup_printf("rank%d", session.shared->rank);
    record(session.recorder, (Record){RECORD_END, ending, session_now_s(), .target = who, .text = why});
    kill(getpid(), SIGKILL);
    _exit(1);
}
