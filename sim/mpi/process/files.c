#include "sim/mpi/process/files.h"

#include "sim/mpi/process/console.h"
#include "sim/mpi/process/generators.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef enum { UNKNOWN, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR, ENTROPY, STORAGE } Channel;

typedef struct {
    Channel channel;
    char *key; /* if it was opened through the overlay */
} Descriptor;

/* The table has a fixed size so that any thread, and a signal handler, can read it without a lock. */
enum { MAX_DESCRIPTORS = 1 << 20, N_STANDARD = 3 };
static Descriptor descriptors[MAX_DESCRIPTORS];

static const struct {
    const char *path;
    Channel channel;
} devices[] = {{"/dev/stdin", STANDARD_INPUT},
               {"/dev/stdout", STANDARD_OUTPUT},
               {"/dev/stderr", STANDARD_ERROR},
               {"/dev/urandom", ENTROPY},
               {"/dev/random", ENTROPY}};

static bool is_standard(int fd)
{
    return fd >= 0 && fd < N_STANDARD;
}

static Descriptor describe(int fd)
{
    if (is_standard(fd))
        return (Descriptor){STANDARD_INPUT + fd};
    return fd >= 0 && fd < MAX_DESCRIPTORS ? descriptors[fd] : (Descriptor){UNKNOWN};
}

/* Returns `fd`, which may be a failure. */
static int remember(int fd, Channel channel, const char *key)
{
    if (fd >= N_STANDARD && fd < MAX_DESCRIPTORS) {
        char *stale = descriptors[fd].key;
        descriptors[fd] = (Descriptor){channel, g_strdup(key)};
        g_free(stale);
    }
    return fd;
}

static int after_redirection(const Process *process, int fd)
{
    return is_standard(fd) && process->standard_fds[fd] ? process->standard_fds[fd] : fd;
}

bool files_know(int fd)
{
    return describe(fd).channel != UNKNOWN;
}

void files_forget(int fd)
{
    remember(fd, UNKNOWN, NULL);
}

char *files_key(Process *process, int folder_fd, const char *path)
{
    process_settle(process);
    if (folder_fd == AT_FDCWD || *path == '/')
        return overlay_key(process->directory, path);
    const char *base = describe(folder_fd).key;
    return base ? overlay_key(base, path) : NULL;
}

static char *real_path(const char *key, const char *path, Access access)
{
    return key ? overlay_locate(key, access) : g_strdup(path);
}

char *files_locate(Process *process, int folder_fd, const char *path, Access access)
{
    g_autofree char *key = files_key(process, folder_fd, path);
    return real_path(key, path, access);
}

static Access access_of(int flags)
{
    if ((flags & O_ACCMODE) == O_RDONLY && !(flags & (O_CREAT | O_TRUNC)))
        return ACCESS_READ;
    return (flags & O_TRUNC) && !(flags & O_EXCL) ? ACCESS_REPLACE : ACCESS_MODIFY;
}

int files_open(Process *process, int folder_fd, const char *path, int flags, mode_t mode)
{
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (g_str_equal(path, devices[i].path))
            return remember(open("/dev/null", O_RDWR), devices[i].channel, NULL);
    g_autofree char *key = files_key(process, folder_fd, path);
    g_autofree char *real = real_path(key, path, access_of(flags));
    return real ? remember(openat(folder_fd, real, flags, mode), STORAGE, key) : -1;
}

int files_close(Process *process, int fd)
{
    if (!is_standard(fd))
        return close(remember(fd, UNKNOWN, NULL));
    if (process->standard_fds[fd])
        files_close(process, process->standard_fds[fd]);
    process->standard_fds[fd] = 0;
    return 0;
}

int files_duplicate(Process *process, int fd, int new_fd)
{
    fd = after_redirection(process, fd);
    Descriptor original = describe(fd);
    int copy = remember(new_fd < N_STANDARD ? dup(fd) : dup2(fd, new_fd), original.channel, original.key);
    if (copy < 0 || !is_standard(new_fd))
        return copy;
    files_close(process, new_fd);
    process->standard_fds[new_fd] = copy;
    return new_fd;
}

/* The one place where bytes move to or from storage. */
static ssize_t transfer(Process *process, int fd, void *bytes, size_t size, off_t offset, bool writes)
{
    process_settle(process);
    if (offset == FILES_AT_POSITION)
        return writes ? write(fd, bytes, size) : read(fd, bytes, size);
    return writes ? pwrite(fd, bytes, size, offset) : pread(fd, bytes, size, offset);
}

ssize_t files_read(Process *process, int fd, void *bytes, size_t size, off_t offset)
{
    fd = after_redirection(process, fd);
    switch (describe(fd).channel) {
    case STANDARD_INPUT:
        return rank_index(process->rank) == 0 ? read(STDIN_FILENO, bytes, size) : 0;
    case ENTROPY:
        generators_fill(process, bytes, size);
        return (ssize_t)size;
    default:
        return transfer(process, fd, bytes, size, offset, false);
    }
}

ssize_t files_write(Process *process, int fd, const void *bytes, size_t size, off_t offset)
{
    int target = after_redirection(process, fd);
    Channel channel = describe(target).channel;
    if (channel == STANDARD_OUTPUT || channel == STANDARD_ERROR) {
        console_write(process, channel == STANDARD_ERROR, bytes, size);
        return (ssize_t)size;
    }
    /* The ranks share the standard FILEs, so no other rank may run while one of those is being written. */
    if (is_standard(fd))
        return write(target, bytes, size);
    return transfer(process, fd, (void *)bytes, size, offset, true);
}

int files_remove(Process *process, int folder_fd, const char *path, bool is_folder)
{
    g_autofree char *key = files_key(process, folder_fd, path);
    if (key && is_folder) {
        g_autoptr(GPtrArray) names = overlay_list(key);
        if (names->len > 0) {
            errno = ENOTEMPTY;
            return -1;
        }
    }
    /* A file of the user's gets an empty stand-in, on which the kernel makes its usual checks. */
    g_autofree char *real = real_path(key, path, ACCESS_REPLACE);
    if (!real || unlinkat(folder_fd, real, is_folder ? AT_REMOVEDIR : 0) != 0)
        return -1;
    if (key)
        overlay_hide(key);
    return 0;
}
