/* What else a process has to itself: its number, its host's name, its environment and strtok's place. */
#include "sim/mpi/process/identity.h"

#include "sim/mpi/process/image.h"
#include "sim/mpi/process/swap.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

pid_t identity_pid(const Process *process)
{
    return FIRST_RANK_PID + rank_index(process->rank);
}

EXPORTED pid_t getpid(void)
{
    const Process *process = process_current();
    /* The simulator's signal handlers ask while a rank is running. */
    static const char inside_simulator;
    bool is_ranks = process && image_at(CALL_SITE) != image_at(&inside_simulator);
    return is_ranks ? identity_pid(process) : REAL(getpid)();
}

EXPORTED int gethostname(char *name, size_t size)
{
    const Process *process = process_current();
    if (!process)
        return REAL(gethostname)(name, size);
    if (g_strlcpy(name, rank_host_name(process->rank), size) < size)
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

EXPORTED int __gethostname_chk(char *name, size_t size, size_t room);
int __gethostname_chk(char *name, size_t size, size_t room)
{
    return gethostname(name, MIN(size, room));
}

EXPORTED int uname(struct utsname *names)
{
    int result = REAL(uname)(names);
    const Process *process = process_current();
    if (process)
        g_strlcpy(names->nodename, rank_host_name(process->rank), sizeof names->nodename);
    return result;
}

EXPORTED char *strtok(char *text, const char *separators)
{
    Process *process = process_current();
    return process ? strtok_r(text, separators, &process->token_rest) : REAL(strtok)(text, separators);
}

/* The library edits the list in place or in a block that it reuses, so a rank takes a copy before and after.
 */
static int own_environment(int result)
{
    if (!process_current() || !environ)
        return result;
    size_t size = (g_strv_length(environ) + 1) * sizeof *environ;
    static char **initial;
    if (!initial) {
        initial = g_memdup2(environ, size);
        swap_region(&environ, sizeof environ, &initial);
    }
    environ = g_memdup2(environ, size);
    return result;
}

EXPORTED int setenv(const char *name, const char *value, int overwrite)
{
    own_environment(0);
    return own_environment(REAL(setenv)(name, value, overwrite));
}

EXPORTED int putenv(char *assignment)
{
    own_environment(0);
    return own_environment(REAL(putenv)(assignment));
}

EXPORTED int unsetenv(const char *name)
{
    own_environment(0);
    return REAL(unsetenv)(name);
}
