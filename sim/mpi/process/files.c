#include "sim/mpi/process/files.h"

#include "sim/mpi/core/disks.h"
#include "sim/mpi/process/console.h"
#include "sim/mpi/process/generators.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef enum {
    UNKNOWN,
    STANDARD_INPUT,
    STANDARD_OUTPUT,
    STANDARD_ERROR,
    ENTROPY,
    STORAGE,
    MEMORY_DISK,
    DEVICE
} Channel;

typedef struct {
    Channel channel;
    char *key;              /* if it was opened through the overlay */
    off_t prepaid_bytes[2]; /* to read and to write */
} Descriptor;

/* The table has a fixed size so that any thread, and a signal handler, can read it without a lock. */
enum { MAX_DESCRIPTORS = 1 << 20, N_STANDARD = 3 };
enum { PIECES_OF_A_WRITE = 16, SMALLEST_PIECE_BYTES = 4096 };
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

static char *real_path(const Process *process, const char *key, const char *path, Access access)
{
    if (key)
        return overlay_locate(key, access);
    char *in_memory = disks_memory_path(process->rank, path);
    return in_memory ? in_memory : g_strdup(path);
}

char *files_locate(Process *process, int folder_fd, const char *path, Access access)
{
    g_autofree char *key = files_key(process, folder_fd, path);
    return real_path(process, key, path, access);
}

static Channel channel_of(int folder_fd, const char *path, const char *key)
{
    if (key)
        return STORAGE;
    if (*path != '/')
        return describe(folder_fd).channel == MEMORY_DISK ? MEMORY_DISK : STORAGE;
    if (disks_is_memory_path(path))
        return MEMORY_DISK;
    return g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/") ||
                   g_str_has_prefix(path, "/sys/")
               ? DEVICE
               : STORAGE;
}

int files_open(Process *process, int folder_fd, const char *path, int flags, mode_t mode)
{
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (g_str_equal(path, devices[i].path))
            return remember(open("/dev/null", O_RDWR), devices[i].channel, NULL);
    g_autofree char *key = files_key(process, folder_fd, path);
    g_autofree char *real = real_path(process, key, path, overlay_access_of(flags));
    /* A descriptor of a folder of the user's would let other functions write there. */
    if (key && real && g_file_test(real, G_FILE_TEST_IS_DIR)) {
        g_free(real);
        real = overlay_locate(key, ACCESS_MODIFY);
    }
    return real ? remember(openat(folder_fd, real, flags, mode), channel_of(folder_fd, path, key), key) : -1;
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

static bool takes_time(int fd)
{
    return (describe(fd).channel == STORAGE || describe(fd).channel == MEMORY_DISK) && !on_second_thread();
}

static void pay(Process *process, int fd, off_t size, bool writes)
{
    if (size <= 0 || !takes_time(fd))
        return;
    Descriptor *descriptor = &descriptors[fd];
    off_t prepaid = MIN(size, descriptor->prepaid_bytes[writes]);
    descriptor->prepaid_bytes[writes] -= prepaid;
    disks_transfer(process->rank, descriptor->channel == STORAGE ? DISK_SHARED : DISK_MEMORY,
                   (double)(size - prepaid), writes);
}

void files_prepay(Process *process, int fd, off_t size, bool writes)
{
    process_settle(process);
    pay(process, fd, size, writes);
    if (size > 0 && takes_time(fd))
        descriptors[fd].prepaid_bytes[writes] += size;
}

static ssize_t read_from_storage(Process *process, int fd, void *bytes, size_t size, off_t offset)
{
    process_settle(process);
    ssize_t done = offset == FILES_AT_POSITION ? read(fd, bytes, size) : pread(fd, bytes, size, offset);
    pay(process, fd, done, false);
    return done;
}

/* Each piece lands once it has been paid for, so that a crash leaves the file torn. An append lands whole, as
 * other ranks may be appending too. */
static ssize_t write_to_storage(Process *process, int fd, const char *bytes, size_t size, off_t offset)
{
    process_settle(process);
    bool is_whole = size <= SMALLEST_PIECE_BYTES || !takes_time(fd) || (fcntl(fd, F_GETFL) & O_APPEND);
    size_t piece_bytes = is_whole ? size : MAX(size / PIECES_OF_A_WRITE + 1, SMALLEST_PIECE_BYTES);
    size_t done = 0;
    while (done < size) {
        size_t piece = MIN(piece_bytes, size - done);
        pay(process, fd, (off_t)piece, true);
        ssize_t written = offset == FILES_AT_POSITION ? write(fd, bytes + done, piece)
                                                      : pwrite(fd, bytes + done, piece, offset + (off_t)done);
        if (written <= 0)
            return done ? (ssize_t)done : written;
        done += (size_t)written;
    }
    return (ssize_t)done;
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
        return read_from_storage(process, fd, bytes, size, offset);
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
    return write_to_storage(process, fd, bytes, size, offset);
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
    g_autofree char *real = real_path(process, key, path, ACCESS_REPLACE);
    if (!real || unlinkat(folder_fd, real, is_folder ? AT_REMOVEDIR : 0) != 0)
        return -1;
    if (key)
        overlay_hide(key);
    return 0;
}
