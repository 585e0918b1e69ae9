#include "tests/benchmarks/measure.h"

#include <sys/resource.h>
#include <sys/wait.h>

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

bool measure(const char *command, const char *folder, Cost *cost, GError **error)
{
    g_auto(GStrv) argv = NULL;
    GPid pid;
    if (!g_shell_parse_argv(command, NULL, &argv, error) ||
        !g_spawn_async(folder, argv, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                           G_SPAWN_STDERR_TO_DEV_NULL,
                       NULL, NULL, &pid, error))
        return false;
    int status;
    struct rusage usage;
    wait4(pid, &status, 0, &usage);
    *cost = (Cost){seconds(usage.ru_utime) + seconds(usage.ru_stime), (double)usage.ru_maxrss * 1024e-6};
    if (g_spawn_check_wait_status(status, error))
        return true;
    g_prefix_error(error, "%s: ", command);
    return false;
}
