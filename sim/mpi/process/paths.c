/* The C library's functions that take a path, seen through the overlay. */
#include "sim/mpi/process/files.h"
#include "sim/mpi/process/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A path for the length of one call, during which the rank is in the simulator. */
typedef struct {
    Process *process;
    char *path; /* NULL, with errno, on failure */
} Located;

static Located locate(const void *call_site, int folder_fd, const char *path, Access access)
{
    Process *process = process_enter(call_site);
    return (Located){process, process ? files_locate(process, folder_fd, path, access) : (char *)path};
}

static void located_clear(Located *located)
{
    if (located->process) {
        g_free(located->path);
        process_leave(located->process);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Located, located_clear)

EXPORTED int fstatat(int folder_fd, const char *path, struct stat *status, int flags)
{
    g_auto(Located) real = locate(CALL_SITE, folder_fd, path, ACCESS_READ);
    return REAL(fstatat)(folder_fd, real.path, status, flags);
}
ALSO_AS(fstatat64, fstatat);

EXPORTED int stat(const char *path, struct stat *status)
{
    return fstatat(AT_FDCWD, path, status, 0);
}
ALSO_AS(stat64, stat);

EXPORTED int lstat(const char *path, struct stat *status)
{
    return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALSO_AS(lstat64, lstat);

EXPORTED int faccessat(int folder_fd, const char *path, int mode, int flags)
{
    g_auto(Located) real = locate(CALL_SITE, folder_fd, path, ACCESS_READ);
    return REAL(faccessat)(folder_fd, real.path, mode, flags);
}

EXPORTED int access(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path, mode, 0);
}

EXPORTED ssize_t readlink(const char *path, char *target, size_t size)
{
    g_auto(Located) real = locate(CALL_SITE, AT_FDCWD, path, ACCESS_READ);
    return REAL(readlink)(real.path, target, size);
}

EXPORTED int mkdirat(int folder_fd, const char *path, mode_t mode)
{
    g_auto(Located) real = locate(CALL_SITE, folder_fd, path, ACCESS_MODIFY);
    return real.path ? REAL(mkdirat)(folder_fd, real.path, mode) : -1;
}

EXPORTED int mkdir(const char *path, mode_t mode)
{
    return mkdirat(AT_FDCWD, path, mode);
}

EXPORTED int truncate(const char *path, off_t size)
{
    g_auto(Located) real = locate(CALL_SITE, AT_FDCWD, path, ACCESS_MODIFY);
    return real.path ? REAL(truncate)(real.path, size) : -1;
}
ALSO_AS(truncate64, truncate);

EXPORTED int fchmodat(int folder_fd, const char *path, mode_t mode, int flags)
{
    g_auto(Located) real = locate(CALL_SITE, folder_fd, path, ACCESS_MODIFY);
    return real.path ? REAL(fchmodat)(folder_fd, real.path, mode, flags) : -1;
}

EXPORTED int chmod(const char *path, mode_t mode)
{
    return fchmodat(AT_FDCWD, path, mode, 0);
}

EXPORTED int symlink(const char *target, const char *path)
{
    g_auto(Located) real = locate(CALL_SITE, AT_FDCWD, path, ACCESS_MODIFY);
    return real.path ? REAL(symlink)(target, real.path) : -1;
}

EXPORTED int link(const char *existing, const char *path)
{
    g_auto(Located) from = locate(CALL_SITE, AT_FDCWD, existing, ACCESS_MODIFY);
    g_autofree char *to =
        from.process ? files_locate(from.process, AT_FDCWD, path, ACCESS_MODIFY) : g_strdup(path);
    return from.path && to ? REAL(link)(from.path, to) : -1;
}

EXPORTED int unlinkat(int folder_fd, const char *path, int flags)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    return process ? files_remove(process, folder_fd, path, flags & AT_REMOVEDIR)
                   : REAL(unlinkat)(folder_fd, path, flags);
}

EXPORTED int unlink(const char *path)
{
    return unlinkat(AT_FDCWD, path, 0);
}

EXPORTED int rmdir(const char *path)
{
    return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

EXPORTED int remove(const char *path)
{
    int result = unlink(path);
    return result != 0 && errno == EISDIR ? rmdir(path) : result;
}

/* Both ends are first copied to the working directory, where the kernel makes its usual checks. */
EXPORTED int renameat(int from_fd, const char *from, int to_fd, const char *to)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    if (!process)
        return REAL(renameat)(from_fd, from, to_fd, to);
    g_autofree char *from_key = files_key(process, from_fd, from), *to_key = files_key(process, to_fd, to);
    if ((from_key && !overlay_copy_tree(from_key)) || (to_key && !overlay_copy_tree(to_key)))
        return -1;
    g_autofree char *real_from = from_key ? overlay_work_path(from_key) : g_strdup(from);
    g_autofree char *real_to = to_key ? overlay_work_path(to_key) : g_strdup(to);
    if (renameat(from_fd, real_from, to_fd, real_to) != 0)
        return -1;
    if (from_key)
        overlay_hide(from_key);
    return 0;
}

EXPORTED int rename(const char *from, const char *to)
{
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* Names a new file by trying the rank's own random letters, so that runs repeat. */
static int make_temporary(char *pattern, bool is_folder)
{
    enum { N_LETTERS = 6 };
    if (!g_str_has_suffix(pattern, "XXXXXX")) {
        errno = EINVAL;
        return -1;
    }
    char *letters = pattern + strlen(pattern) - N_LETTERS;
    int result;
    do {
        getentropy(letters, N_LETTERS);
        for (int i = 0; i < N_LETTERS; i++)
            letters[i] = (char)('a' + (unsigned char)letters[i] % 26);
        result = is_folder ? mkdir(pattern, 0700) : open(pattern, O_RDWR | O_CREAT | O_EXCL, 0600);
    } while (result < 0 && errno == EEXIST);
    return result;
}

EXPORTED int mkstemp(char *pattern)
{
    return process_current() ? make_temporary(pattern, false) : REAL(mkstemp)(pattern);
}
ALSO_AS(mkstemp64, mkstemp);

EXPORTED char *mkdtemp(char *pattern)
{
    if (!process_current())
        return REAL(mkdtemp)(pattern);
    return make_temporary(pattern, true) == 0 ? pattern : NULL;
}

/* Gives a path in the working directory even for a file of the user's, so that a write to it stays there. */
EXPORTED char *realpath(const char *path, char *resolved)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    g_autofree char *key = process ? files_key(process, AT_FDCWD, path) : NULL;
    if (!key)
        return REAL(realpath)(path, resolved);
    g_autofree char *real = overlay_locate(key, ACCESS_READ), *ours = overlay_work_path(key);
    if (access(real, F_OK) != 0)
        return NULL;
    if (!resolved)
        return strdup(ours);
    g_strlcpy(resolved, ours, PATH_MAX);
    return resolved;
}
ALSO_AS(__realpath_chk, realpath);

EXPORTED int chdir(const char *path)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    if (!process)
        return REAL(chdir)(path);
    g_autofree char *key = files_key(process, AT_FDCWD, path);
    g_autofree char *real = key ? overlay_locate(key, ACCESS_READ) : g_strdup(path);
    int fd = open(real, O_PATH | O_DIRECTORY);
    if (fd < 0)
        return -1;
    close(fd);
    g_free(process->directory);
    /* An absolute folder is joined to the overlay too: the writes that follow are to relative paths. */
    process->directory = key ? g_steal_pointer(&key) : overlay_key(path, ".");
    return 0;
}

EXPORTED int fchdir(int fd)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    if (!process)
        return REAL(fchdir)(fd);
    char *key = files_key(process, fd, ".");
    if (!key)
        rank_refuse(process->rank, "fchdir to a folder that was opened by its absolute path");
    g_free(process->directory);
    process->directory = key;
    return 0;
}

EXPORTED char *getcwd(char *buffer, size_t size)
{
    const Process *process = process_current();
    if (!process || !process->directory)
        return REAL(getcwd)(buffer, size);
    g_autofree char *path = overlay_work_path(process->directory);
    if (!buffer)
        return strdup(path);
    if (g_strlcpy(buffer, path, size) < size)
        return buffer;
    errno = ERANGE;
    return NULL;
}
