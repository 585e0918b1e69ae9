/* The C library's functions on file descriptors, passed to files.h. */
#include "sim/mpi/process/files.h"
#include "sim/mpi/process/state.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static Process *enter_for(int fd, const void *call_site)
{
    return files_know(fd) ? process_enter(call_site) : NULL;
}

static int open_from(const void *call_site, int folder_fd, const char *path, int flags, mode_t mode)
{
    ENTERED Process *process = process_enter(call_site);
    return process ? files_open(process, folder_fd, path, flags, mode)
                   : REAL(openat)(folder_fd, path, flags, mode);
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = overlay_mode_among(flags, arguments);
    va_end(arguments);
    return open_from(CALL_SITE, AT_FDCWD, path, flags, mode);
}
ALSO_AS(open64, open);
ALSO_AS(__open_2, open);
ALSO_AS(__open64_2, open);

EXPORTED int openat(int folder_fd, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = overlay_mode_among(flags, arguments);
    va_end(arguments);
    return open_from(CALL_SITE, folder_fd, path, flags, mode);
}
ALSO_AS(openat64, openat);
ALSO_AS(__openat_2, openat);
ALSO_AS(__openat64_2, openat);

EXPORTED int creat(const char *path, mode_t mode)
{
    return open_from(CALL_SITE, AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
ALSO_AS(creat64, creat);

EXPORTED int close(int fd)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? files_close(process, fd) : REAL(close)(fd);
}

EXPORTED int dup(int fd)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    return process ? files_duplicate(process, fd, -1) : REAL(dup)(fd);
}

EXPORTED int dup2(int fd, int new_fd)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    return process && new_fd >= 0 ? files_duplicate(process, fd, new_fd) : REAL(dup2)(fd, new_fd);
}

EXPORTED ssize_t read(int fd, void *bytes, size_t size)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? files_read(process, fd, bytes, size, FILES_AT_POSITION) : REAL(read)(fd, bytes, size);
}
ALSO_AS(__read_chk, read);

EXPORTED ssize_t write(int fd, const void *bytes, size_t size)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? files_write(process, fd, bytes, size, FILES_AT_POSITION) : REAL(write)(fd, bytes, size);
}

EXPORTED ssize_t pread(int fd, void *bytes, size_t size, off_t offset)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process && offset >= 0 ? files_read(process, fd, bytes, size, offset)
                                  : REAL(pread)(fd, bytes, size, offset);
}
ALSO_AS(pread64, pread);
ALSO_AS(__pread_chk, pread);
ALSO_AS(__pread64_chk, pread);

EXPORTED ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process && offset >= 0 ? files_write(process, fd, bytes, size, offset)
                                  : REAL(pwrite)(fd, bytes, size, offset);
}
ALSO_AS(pwrite64, pwrite);

static ssize_t transfer_pieces(Process *process, int fd, const struct iovec *pieces, int count, bool writes)
{
    ssize_t total = 0;
    for (const struct iovec *piece = pieces; piece < pieces + count; piece++) {
        ssize_t done = writes ? files_write(process, fd, piece->iov_base, piece->iov_len, FILES_AT_POSITION)
                              : files_read(process, fd, piece->iov_base, piece->iov_len, FILES_AT_POSITION);
        if (done < 0)
            return total > 0 ? total : -1;
        total += done;
        if ((size_t)done < piece->iov_len)
            break;
    }
    return total;
}

EXPORTED ssize_t readv(int fd, const struct iovec *pieces, int count)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? transfer_pieces(process, fd, pieces, count, false) : REAL(readv)(fd, pieces, count);
}

EXPORTED ssize_t writev(int fd, const struct iovec *pieces, int count)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? transfer_pieces(process, fd, pieces, count, true) : REAL(writev)(fd, pieces, count);
}

static off_t size_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_size : 0;
}

/* Growing a file costs as much as writing it: that covers files that are mapped, and stand-ins for large
 * ones. */
EXPORTED int ftruncate(int fd, off_t size)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    if (process) {
        process_settle(process);
        files_prepay(process, fd, size - size_of(fd), true);
    }
    return REAL(ftruncate)(fd, size);
}
ALSO_AS(ftruncate64, ftruncate);

/* Likewise, asking for a file ahead costs as much as reading it. */
EXPORTED int posix_fadvise(int fd, off_t offset, off_t length, int advice)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    if (!process)
        return REAL(posix_fadvise)(fd, offset, length, advice);
    off_t rest = size_of(fd) - offset;
    if (advice == POSIX_FADV_WILLNEED)
        files_prepay(process, fd, length > 0 ? MIN(length, rest) : rest, false);
    return 0;
}
ALSO_AS(posix_fadvise64, posix_fadvise);

EXPORTED int shm_open(const char *name, int flags, mode_t mode)
{
    g_autofree char *path = g_build_filename("/dev/shm", name, NULL);
    return open_from(CALL_SITE, AT_FDCWD, path, flags | O_CLOEXEC, mode);
}

EXPORTED int shm_unlink(const char *name)
{
    g_autofree char *path = g_build_filename("/dev/shm", name, NULL);
    return unlink(path);
}

/* A simulated crash loses nothing that the host's kernel holds, so the host's disk need not be waited for. */
EXPORTED int fsync(int fd)
{
    ENTERED Process *process = enter_for(fd, CALL_SITE);
    return process ? 0 : REAL(fsync)(fd);
}
ALSO_AS(fdatasync, fsync);
