/* The threads and processes that a rank starts. They run on the host, and take no simulated time. */
#include "sim/mpi/process/console.h"
#include "sim/program/overlay.h"

#include <pthread.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>

typedef struct {
    Process *owner;
    void *(*function)(void *argument);
    void *argument;
} ThreadStart;

static void *run_thread(void *data)
{
    ThreadStart start = *(ThreadStart *)data;
    g_free(data);
    process_adopt_thread(start.owner);
    return start.function(start.argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                            void *argument)
{
    Process *process = process_current();
    if (!process)
        return REAL(pthread_create)(thread, attributes, function, argument);
    ThreadStart *start = g_memdup2(&(ThreadStart){process, function, argument}, sizeof *start);
    return REAL(pthread_create)(thread, attributes, run_thread, start);
}

/* A C11 thread's result travels as the low bits of a POSIX thread's. */
EXPORTED int thrd_create(thrd_t *thread, thrd_start_t function, void *argument)
{
    return pthread_create(thread, NULL, (void *(*)(void *))(void (*)(void))function, argument) == 0
               ? thrd_success
               : thrd_error;
}

EXPORTED void pthread_exit(void *result)
{
    if (!on_second_thread())
        process_refuse("pthread_exit in the thread of main");
    REAL(pthread_exit)(result);
    abort();
}

/* OpenMP's own lock would be one for all ranks, and one rank may wait in MPI while it holds it. */
EXPORTED void GOMP_critical_start(void);
EXPORTED void GOMP_critical_end(void);

static GMutex *critical_section(void)
{
    static GMutex outside;
    Process *process = process_current();
    return process ? &process->critical : &outside;
}

void GOMP_critical_start(void)
{
    g_mutex_lock(critical_section());
}

void GOMP_critical_end(void)
{
    g_mutex_unlock(critical_section());
}

/* A shell command runs in the working directory, and does not see through it. */
static char *in_own_directory(Process *process, const char *command)
{
    process_settle(process);
    g_autofree char *path = overlay_locate(process->directory ? process->directory : ".", ACCESS_MODIFY);
    g_autofree char *quoted = g_shell_quote(path);
    return g_strdup_printf("cd %s || exit\n%s", quoted, command);
}

EXPORTED int system(const char *command)
{
    ENTERED Process *process = command ? process_enter(CALL_SITE) : NULL;
    if (!process)
        return REAL(system)(command);
    g_autofree char *script = in_own_directory(process, command), *output = NULL, *errors = NULL;
    int status = -1;
    if (g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0, NULL, NULL, &output, &errors,
                     &status, NULL)) {
        console_write(process, false, output, strlen(output));
        console_write(process, true, errors, strlen(errors));
    }
    return status;
}

EXPORTED FILE *popen(const char *command, const char *mode)
{
    ENTERED Process *process = process_enter(CALL_SITE);
    g_autofree char *script = process ? in_own_directory(process, command) : NULL;
    return REAL(popen)(script ? script : command, mode);
}

EXPORTED pid_t fork(void)
{
    process_refuse("fork");
    return REAL(fork)();
}

EXPORTED int execv(const char *path, char *const *arguments)
{
    process_refuse("execv");
    return REAL(execv)(path, arguments);
}

EXPORTED int execvp(const char *name, char *const *arguments)
{
    process_refuse("execvp");
    return REAL(execvp)(name, arguments);
}
