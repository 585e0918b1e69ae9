/* getopt. The C library hides part of a scan's state, so when a rank comes back to a scan that another rank's
 * has interrupted, its calls so far are made again on a copy of its arguments. */
#include "sim/mpi/process/state.h"

#include <getopt.h>

typedef enum { SHORT_ONLY, SHORT_POSIX, SHORT_AND_LONG, LONG_ONLY } Dialect;

typedef struct {
    Dialect dialect;
    int argc;
    char *const *argv;
    const char *letters;
    const struct option *names;
} Request;

struct OptionScan {
    char *const *argv;
    char **original_argv;
    GArray *optinds; /* before each call so far */
};

int __posix_getopt(int argc, char *const *argv, const char *letters);

static int ask_library(const Request *request, int *name_index)
{
    switch (request->dialect) {
    case SHORT_ONLY:
        return REAL(getopt)(request->argc, request->argv, request->letters);
    case SHORT_POSIX:
        return REAL(__posix_getopt)(request->argc, request->argv, request->letters);
    case SHORT_AND_LONG:
        return REAL(getopt_long)(request->argc, request->argv, request->letters, request->names, name_index);
    default:
        return REAL(getopt_long_only)(request->argc, request->argv, request->letters, request->names,
                                      name_index);
    }
}

static void replay(const OptionScan *scan, Request request)
{
    int own_optind = optind, own_opterr = opterr, argc = request.argc;
    g_autofree char **argv = g_memdup2(scan->original_argv, (gsize)argc * sizeof *argv);
    request.argv = argv;
    opterr = 0;
    /* An optind of 0 resets the library. */
    optind = 0;
    request.argc = 1;
    ask_library(&request, NULL);
    request.argc = argc;
    for (guint i = 0; i < scan->optinds->len; i++) {
        optind = g_array_index(scan->optinds, int, i);
        ask_library(&request, NULL);
    }
    optind = own_optind;
    opterr = own_opterr;
}

static void end_scan(Process *process)
{
    g_free(process->option_scan->original_argv);
    g_array_unref(process->option_scan->optinds);
    g_clear_pointer(&process->option_scan, g_free);
}

static int next_option(Request request, int *name_index)
{
    static const Process *last_caller;
    Process *process = process_current();
    if (!process || request.argc < 1)
        return ask_library(&request, name_index);
    if (process->option_scan && process->option_scan->argv != request.argv)
        end_scan(process);
    if (!process->option_scan) {
        process->option_scan = g_new(OptionScan, 1);
        *process->option_scan =
            (OptionScan){request.argv, g_memdup2(request.argv, (gsize)request.argc * sizeof(char *)),
                         g_array_new(false, false, sizeof(int))};
    }
    if (last_caller != process)
        replay(process->option_scan, request);
    last_caller = process;
    g_array_append_val(process->option_scan->optinds, optind);
    int option = ask_library(&request, name_index);
    if (option == -1)
        end_scan(process);
    return option;
}

EXPORTED int getopt(int argc, char *const *argv, const char *letters)
{
    return next_option((Request){SHORT_ONLY, argc, argv, letters}, NULL);
}

EXPORTED int __posix_getopt(int argc, char *const *argv, const char *letters)
{
    return next_option((Request){SHORT_POSIX, argc, argv, letters}, NULL);
}

EXPORTED int getopt_long(int argc, char *const *argv, const char *letters, const struct option *names,
                         int *name_index)
{
    return next_option((Request){SHORT_AND_LONG, argc, argv, letters, names}, name_index);
}

EXPORTED int getopt_long_only(int argc, char *const *argv, const char *letters, const struct option *names,
                              int *name_index)
{
    return next_option((Request){LONG_ONLY, argc, argv, letters, names}, name_index);
}
