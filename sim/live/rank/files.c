/* Lets the launcher and the ranks, which run in the working directory, read the user's files by relative
 * paths. Every other function sees the working directory alone, so none can change a file of the user's. */
#include "sim/live/live.h"
#include "sim/mpi/core/program.h"
#include "sim/program/interpose.h"
#include "sim/program/overlay.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_overlaid;
static _Thread_local bool is_locating;

__attribute__((constructor)) static void find_folders(void)
{
    const char *work = getenv(LIVE_WORK_VARIABLE), *directory = getenv(LIVE_DIRECTORY_VARIABLE);
    if (work && directory)
        overlay_setup(directory, work);
    is_overlaid = work && directory;
}

/* NULL where the path is to be used as it is. The caller frees it. */
static char *locate(const char *path, Access access)
{
    if (!is_overlaid || is_locating || *path == '/')
        return NULL;
    is_locating = true;
    g_autofree char *here = getcwd(NULL, 0), *base = here ? overlay_key(NULL, here) : NULL;
    g_autofree char *key = base ? overlay_key(base, path) : NULL;
    char *real = key ? overlay_locate(key, access) : NULL;
    /* Another rank may have been making the same copy. */
    if (key && !real)
        real = overlay_work_path(key);
    is_locating = false;
    return real;
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = overlay_mode_among(flags, arguments);
    va_end(arguments);
    g_autofree char *real = locate(path, overlay_access_of(flags));
    return REAL(open)(real ? real : path, flags, mode);
}
ALSO_AS(open64, open);
ALSO_AS(__open_2, open);
ALSO_AS(__open64_2, open);

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    Access access = *mode == 'w'                        ? ACCESS_REPLACE
                    : *mode == 'a' || strchr(mode, '+') ? ACCESS_MODIFY
                                                        : ACCESS_READ;
    g_autofree char *real = locate(path, access);
    return REAL(fopen)(real ? real : path, mode);
}
ALSO_AS(fopen64, fopen);

EXPORTED int stat(const char *path, struct stat *status)
{
    g_autofree char *real = locate(path, ACCESS_READ);
    return REAL(stat)(real ? real : path, status);
}
ALSO_AS(stat64, stat);

EXPORTED int access(const char *path, int mode)
{
    g_autofree char *real = locate(path, ACCESS_READ);
    return REAL(access)(real ? real : path, mode);
}

EXPORTED DIR *opendir(const char *path)
{
    g_autofree char *real = locate(path, ACCESS_READ);
    return REAL(opendir)(real ? real : path);
}

EXPORTED int mkdir(const char *path, mode_t mode)
{
    g_autofree char *real = locate(path, ACCESS_MODIFY);
    return REAL(mkdir)(real ? real : path, mode);
}

EXPORTED int chdir(const char *path)
{
    g_autofree char *real = locate(path, ACCESS_MODIFY);
    return REAL(chdir)(real ? real : path);
}
