#include "sim/mpi/process/state.h"

#include <errno.h>

static _Thread_local struct {
    Process *owner; /* NULL on the simulator's own thread */
    bool entered;
} thread __attribute__((tls_model("initial-exec")));

static GRecMutex shared_state;

bool on_second_thread(void)
{
    return thread.owner != NULL;
}

void process_adopt_thread(Process *process)
{
    thread.owner = process;
}

Process *process_current(void)
{
    if (thread.owner)
        return thread.entered ? NULL : thread.owner;
    Rank *rank = rank_running();
    return rank ? *rank_process(rank) : NULL;
}

Process *process_enter(const void *call_site)
{
    Process *process = process_current();
    if (thread.owner && process)
        thread.entered = true;
    else if (process)
        rank_enter(call_site);
    return process;
}

void process_leave(Process *process)
{
    int saved = errno;
    if (thread.owner)
        thread.entered = false;
    else
        rank_leave(process->rank);
    errno = saved;
}

void process_settle(Process *process)
{
    int saved = errno;
    if (!thread.owner)
        rank_settle(process->rank);
    errno = saved;
}

void process_lock(void)
{
    g_rec_mutex_lock(&shared_state);
}

void process_unlock(void)
{
    g_rec_mutex_unlock(&shared_state);
}

void process_refuse(const char *what)
{
    Process *process = process_enter(NULL);
    if (process)
        rank_refuse(process->rank, what);
}
