#include "sim/mpi/process/streams.h"

#include "sim/mpi/process/console.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gprintf.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <unistd.h>

static ssize_t read_stream(void *fd, char *bytes, size_t size)
{
    return read(GPOINTER_TO_INT(fd), bytes, size);
}

static ssize_t write_stream(void *fd, const char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(GPOINTER_TO_INT(fd), bytes + done, size - done);
        if (written <= 0)
            break;
        done += (size_t)written;
    }
    return (ssize_t)done;
}

static int seek_stream(void *fd, off64_t *offset, int whence)
{
    *offset = lseek(GPOINTER_TO_INT(fd), *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *fd)
{
    return close(GPOINTER_TO_INT(fd));
}

FILE *stream_over(int fd, const char *mode, cookie_read_function_t *reader)
{
    cookie_io_functions_t functions = {reader ? reader : read_stream, write_stream, seek_stream,
                                       close_stream};
    FILE *stream =
        fopencookie(GINT_TO_POINTER(fd), (char[]){mode[0], strchr(mode, '+') ? '+' : 0, 0}, functions);
    /* For fileno, on which C++ file streams are built. */
    if (stream)
        stream->_fileno = fd;
    return stream;
}

/* -1 for a mode that fopen refuses. */
static int open_flags(const char *mode)
{
    if (!mode[0] || !strchr("rwa", mode[0]))
        return -1;
    int flags = strchr(mode, '+') ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;
    if (mode[0] != 'r')
        flags |= O_CREAT | (mode[0] == 'w' ? O_TRUNC : O_APPEND) | (strchr(mode, 'x') ? O_EXCL : 0);
    return flags;
}

EXPORTED FILE *fdopen(int fd, const char *mode)
{
    Process *process = process_current();
    if (!process || open_flags(mode) < 0 || fcntl(fd, F_GETFD) < 0)
        return REAL(fdopen)(fd, mode);
    if (mode[0] == 'a' && !strchr(mode, '+'))
        lseek(fd, 0, SEEK_END);
    FILE *stream = stream_over(fd, mode, NULL);
    process_lock();
    process->streams = g_list_prepend(process->streams, stream);
    process_unlock();
    return stream;
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    if (!process_current() || open_flags(mode) < 0)
        return REAL(fopen)(path, mode);
    int fd = open(path, open_flags(mode), 0666);
    return fd < 0 ? NULL : fdopen(fd, mode);
}
ALSO_AS(fopen64, fopen);

EXPORTED int fclose(FILE *stream)
{
    Process *process = process_current();
    if (console_fd_of(stream) >= 0)
        return 0;
    if (process) {
        process_lock();
        process->streams = g_list_remove(process->streams, stream);
        process_unlock();
    }
    return REAL(fclose)(stream);
}

EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    enum { ACCESS_FLAGS = 0x100c }; /* the C library's bits for no reads, no writes and appending */
    if (!process_current())
        return REAL(freopen)(path, mode, stream);
    fflush(stream);
    if (!path)
        return stream;
    FILE *fresh = fopen(path, mode);
    if (!fresh)
        return NULL;
    dup2(fileno(fresh), fileno(stream));
    if (console_fd_of(stream) < 0)
        stream->_flags = (stream->_flags & ~ACCESS_FLAGS) | (fresh->_flags & ACCESS_FLAGS);
    __fpurge(stream);
    clearerr(stream);
    fclose(fresh);
    return stream;
}
ALSO_AS(freopen64, freopen);

int streams_flush(Process *process)
{
    int result = 0;
    for (const GList *link = process->streams; link; link = link->next)
        if (__fpending(link->data) > 0 && fflush(link->data) != 0)
            result = EOF;
    return result;
}

/* Without a stream, it would flush those of every rank. */
EXPORTED int fflush(FILE *stream)
{
    Process *process = stream ? NULL : process_current();
    return process ? streams_flush(process) : REAL(fflush)(stream);
}

G_GNUC_PRINTF(2, 0) EXPORTED int vdprintf(int fd, const char *format, va_list arguments)
{
    g_autofree char *text = NULL;
    int length = g_vasprintf(&text, format, arguments);
    return write_stream(GINT_TO_POINTER(fd), text, (size_t)length) == length ? length : -1;
}

EXPORTED int dprintf(int fd, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vdprintf(fd, format, arguments);
    va_end(arguments);
    return length;
}

EXPORTED int __dprintf_chk(int fd, int level, const char *format, ...) G_GNUC_PRINTF(3, 4);
int __dprintf_chk(int fd, int level, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    int length = vdprintf(fd, format, arguments);
    va_end(arguments);
    return length;
}
