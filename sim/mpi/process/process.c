/* A rank's life as a process: loading, main and exit. */
#include "sim/mpi/process/console.h"
#include "sim/mpi/process/image.h"
#include "sim/mpi/process/loader.h"
#include "sim/mpi/process/runtimes.h"
#include "sim/mpi/process/state.h"
#include "sim/mpi/process/streams.h"
#include "sim/mpi/process/swap.h"
#include "sim/program/overlay.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    void (*function)(void *argument);
    void *argument;
} ExitHandler;

int __cxa_atexit(void (*function)(void *), void *argument, void *dso_handle);
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *dso_handle);

static const ProcessSetup *settings;

const ProcessSetup *process_settings(void)
{
    return settings;
}

/* Functions such as err and argp_parse call the C library's own exit, and come here. */
static void exit_as_rank(int status, void *unused G_GNUC_UNUSED)
{
    if (!process_current())
        return;
    on_exit(exit_as_rank, NULL);
    exit(status);
}

void process_setup(const ProcessSetup *setup)
{
    settings = setup;
    rank_on_switch(swap_ranks);
    g_autofree char *work = getcwd(NULL, 0);
    overlay_setup(setup->user_directory, work);
    console_setup(setup->stdin_path);
    runtimes_setup();
    g_setenv("PWD", work, true);
    on_exit(exit_as_rank, NULL);
    /* All ranks draw on one allowance of open files. */
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

void process_attach(Rank *rank)
{
    Process *process = g_new0(Process, 1);
    process->rank = rank;
    *rank_process(rank) = process;
}

void faultline_image_loaded(const ProgramImage *image)
{
    const Image *loaded = image_at(image);
    bool executed_directly = loaded->l_prev == NULL;
    if (executed_directly)
        return;
    /* A program's own libraries are constructed first, so their loader has already begun the rank. */
    if (!process_current())
        faultline_rank_loading();
    ENTERED Process *process = process_enter(NULL);
    static bool is_first_copy = true;
    for (const Image *part = loaded; part; part = part->l_next) {
        if (part != loaded && !loader_is_private(part))
            continue;
        image_redirect_pmpi(part);
        if (is_first_copy)
            runtimes_privatise(part);
        if (part != loaded)
            process->libraries = g_slist_append(process->libraries, (Image *)part);
    }
    is_first_copy = false;
    if (process)
        process->image = image;
}

void process_run(Rank *rank, const ProgramImage *image, char *const *arguments)
{
    (*rank_process(rank))->image = image;
    char **argv = g_strdupv((char **)arguments);
    /* Failed assertions print this name. */
    const char *slash = strrchr(arguments[0], '/');
    program_invocation_name = arguments[0];
    program_invocation_short_name = slash ? (char *)slash + 1 : arguments[0];
    rank_leave(rank);
    errno = 0;
    exit(image->main((int)g_strv_length(argv), argv, environ));
}

static bool is_own_handle(const Process *process, void *dso_handle)
{
    return (process->image && dso_handle == process->image->dso_handle) ||
           loader_is_private(image_at(dso_handle));
}

/* Behind atexit and the destructors of C++ statics. A system library's handlers belong to no rank, and the
 * engine ends without them. */
EXPORTED int __cxa_atexit(void (*function)(void *), void *argument, void *dso_handle)
{
    if (!settings)
        return REAL(__cxa_atexit)(function, argument, dso_handle);
    Process *process = process_current();
    if (!process || !is_own_handle(process, dso_handle))
        return 0;
    process_lock();
    process->exit_handlers = g_slist_prepend(
        process->exit_handlers, g_memdup2(&(ExitHandler){function, argument}, sizeof(ExitHandler)));
    process_unlock();
    return 0;
}

/* Behind the destructors of thread_local objects. */
EXPORTED int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *dso_handle)
{
    bool is_first_thread = settings && !on_second_thread();
    return (is_first_thread ? __cxa_atexit : REAL(__cxa_thread_atexit_impl))(function, argument, dso_handle);
}

static void run_exit_handlers(Process *process)
{
    while (process->exit_handlers) {
        g_autofree ExitHandler *handler = process->exit_handlers->data;
        process->exit_handlers = g_slist_delete_link(process->exit_handlers, process->exit_handlers);
        handler->function(handler->argument);
    }
}

EXPORTED void exit(int status)
{
    Process *process = process_current();
    if (!process)
        REAL(exit)(status);
    run_exit_handlers(process);
    if (process->image)
        image_run_destructors(image_at(process->image));
    for (const GSList *library = process->libraries; library; library = library->next)
        image_run_destructors(library->data);
    streams_flush(process);
    _exit(status);
}

EXPORTED void _exit(int status)
{
    Process *process = process_enter(CALL_SITE);
    if (!process)
        REAL(_exit)(status);
    if (on_second_thread())
        rank_refuse(process->rank, "an exit from a second thread");
    console_finish(process);
    rank_exit(process->rank, status & 0xff);
}
ALSO_AS(_Exit, _exit);

EXPORTED void quick_exit(int status)
{
    process_refuse("quick_exit");
    REAL(quick_exit)(status);
    abort();
}
