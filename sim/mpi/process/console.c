#include "sim/mpi/process/console.h"

#include "sim/mpi/process/streams.h"
#include "sim/mpi/process/swap.h"

#include <fcntl.h>
#include <unistd.h>

/* Longer lines are split, so that output without newlines cannot fill the memory. */
enum { MAX_LINE_BYTES = 1 << 20 };

static FILE *standard[3];
static char unread_stdin[offsetof(FILE, _markers)]; /* flags and buffer pointers */

static ssize_t read_stdin(void *cookie, char *bytes, size_t size)
{
    (void)cookie;
    swap_region(standard[STDIN_FILENO], sizeof unread_stdin, unread_stdin);
    return read(STDIN_FILENO, bytes, size);
}

void faultline_capture_streams(void)
{
    stdin = standard[STDIN_FILENO] = stream_over(STDIN_FILENO, "r", read_stdin);
    stdout = standard[STDOUT_FILENO] = stream_over(STDOUT_FILENO, "w", NULL);
    stderr = standard[STDERR_FILENO] = stream_over(STDERR_FILENO, "w", NULL);
    REAL(setvbuf)(stdout, NULL, _IONBF, 0);
    REAL(setvbuf)(stderr, NULL, _IONBF, 0);
    memcpy(unread_stdin, stdin, sizeof unread_stdin);
}

void console_setup(const char *stdin_path)
{
    int fd = open(stdin_path ? stdin_path : "/dev/null", O_RDONLY);
    dup2(fd, STDIN_FILENO);
    close(fd);
}

int console_fd_of(const FILE *stream)
{
    for (int fd = 0; fd < 3; fd++)
        if (stream == standard[fd])
            return fd;
    return -1;
}

/* Returns the number of bytes printed. */
static size_t print_lines(Process *process, bool is_error, const char *bytes, size_t size)
{
    size_t done = 0;
    for (;;) {
        const char *line = bytes + done, *end = memchr(line, '\n', MIN(size - done, MAX_LINE_BYTES));
        if (!end && size - done < MAX_LINE_BYTES)
            return done;
        size_t length = end ? (size_t)(end - line) : MAX_LINE_BYTES;
        rank_print(process->rank, line, length, is_error);
        done += length + (end != NULL);
    }
}

/* What a second thread writes waits for the first thread's next line. */
void console_write(Process *process, bool is_error, const char *bytes, size_t size)
{
    process_lock();
    if (!process->unprinted[is_error])
        process->unprinted[is_error] = g_string_new(NULL);
    GString *text = g_string_append_len(process->unprinted[is_error], bytes, (gssize)size);
    /* A zero byte would cut its line short. */
    for (char *zero = text->str + text->len - size; (zero += strlen(zero)) < text->str + text->len;)
        *zero = ' ';
    if (!on_second_thread() && (memchr(bytes, '\n', size) || text->len >= MAX_LINE_BYTES))
        g_string_erase(text, 0, (gssize)print_lines(process, is_error, text->str, text->len));
    process_unlock();
}

void console_finish(Process *process)
{
    for (int is_error = 0; is_error < 2; is_error++) {
        GString *text = process->unprinted[is_error];
        if (!text || text->len == 0)
            continue;
        if (text->str[text->len - 1] == '\n')
            g_string_truncate(text, text->len - 1);
        console_write(process, is_error, "\n", 1);
    }
}

/* A buffer on a shared stream would mix the ranks' bytes. */
EXPORTED int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    return console_fd_of(stream) >= 0 ? 0 : REAL(setvbuf)(stream, buffer, mode, size);
}

EXPORTED void setbuffer(FILE *stream, char *buffer, size_t size)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

EXPORTED void setbuf(FILE *stream, char *buffer)
{
    setbuffer(stream, buffer, BUFSIZ);
}

EXPORTED void setlinebuf(FILE *stream)
{
    setvbuf(stream, NULL, _IOLBF, 0);
}
