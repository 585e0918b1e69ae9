#include "sim/live/rank/scribe.h"

#include "sim/live/live.h"
#include "sim/live/rank/ports.h"
#include "sim/live/rank/session.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { N_STREAMS = 2, WAKE_MS = 100, MAX_LINE_BYTES = 1 << 20 };

static int pipes[N_STREAMS][2];

static void announce_step(const char *line, double time_s)
{
    static GRegex *pattern;
    static int step_fd = -1;
    if (!pattern) {
        pattern = g_regex_new(session.scenario->runtime.step_pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *path = session_path(LIVE_STEP_FILE);
        /* The ranks make the file if a fault waits for a step. */
        step_fd = open(path, O_WRONLY);
    }
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits = g_regex_match(pattern, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    guint64 step;
    if (!digits || !g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &step, NULL))
        return;
    if (step_fd >= 0)
        pwrite(step_fd, &(int){(int)step}, sizeof(int), 0);
    record(session.recorder, (Record){RECORD_STEP, (int)step, time_s, {NAN}});
}

static void record_line(const char *line, bool is_error)
{
    double time_s = session_now_s();
    announce_step(line, time_s);
    record(session.recorder, (Record){RECORD_LINE, session.shared->rank, time_s, {is_error}, .text = line});
}

/* False at the end of the stream. */
static bool read_lines(int fd, GString *text, bool is_error)
{
    char bytes[1 << 16];
    ssize_t got = read(fd, bytes, sizeof bytes);
    g_string_append_len(text, bytes, MAX(got, 0));
    if (text->len > 0 && (got <= 0 || text->len > MAX_LINE_BYTES))
        g_string_append_c(text, '\n');
    char *line = text->str;
    for (char *end; (end = memchr(line, '\n', text->len - (size_t)(line - text->str))); line = end + 1) {
        *end = '\0';
        record_line(line, is_error);
    }
    g_string_erase(text, 0, line - text->str);
    return got > 0;
}

/* It keeps the rank's own standard output open, so that the launcher waits for it. */
static _Noreturn void serve(void)
{
    signal(SIGTERM, SIG_IGN);
    struct pollfd fds[N_STREAMS];
    GString *texts[N_STREAMS];
    for (int i = 0; i < N_STREAMS; i++) {
        close(pipes[i][1]);
        fds[i] = (struct pollfd){pipes[i][0], POLLIN};
        texts[i] = g_string_new(NULL);
    }
    Ports *ports = NULL;
    while (fds[0].fd >= 0 || fds[1].fd >= 0) {
        poll(fds, N_STREAMS, WAKE_MS);
        if (!session.recorder && session.shared->has_begun) {
            session_open_records();
            ports = session.shared->is_first_on_host ? ports_new() : NULL;
        }
        for (int i = 0; i < N_STREAMS; i++)
            if (fds[i].revents && !read_lines(fds[i].fd, texts[i], i == 1))
                fds[i].fd = -1;
        if (ports)
            ports_sample(ports, fds[0].fd < 0 && fds[1].fd < 0);
    }
    _exit(0);
}

void scribe_start(void)
{
    for (int i = 0; i < N_STREAMS; i++)
        pipe2(pipes[i], O_CLOEXEC);
    if (fork() == 0)
        serve();
}

void scribe_take_output(void)
{
    fflush(NULL);
    for (int i = 0; i < N_STREAMS; i++) {
        dup2(pipes[i][1], STDOUT_FILENO + i);
        close(pipes[i][0]);
        close(pipes[i][1]);
    }
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}
