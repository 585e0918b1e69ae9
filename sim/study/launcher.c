#include "sim/study/launcher.h"

#include "sim/base/error.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PENDING "pending.txt"
#define SLURM_SCRIPT "slurm.sh"
#define SLURM_LOG "slurm.log"

enum { TICK_MS = 250, KEPT_OUTPUT_BYTES = 2000, MOST_ARRAY_TASKS = 1000 /* Slurm's default MaxArraySize */ };

static GStrv parallel_command(const LauncherOptions *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *n_jobs = options->n_jobs ? g_strdup_printf("%d", options->n_jobs) : g_strdup("100%");
    g_strv_builder_add_many(words, "parallel", "--plain", "--ungroup", "--jobs", n_jobs, NULL);
    if (options->ssh)
        g_strv_builder_add_many(words, "--sshlogin", options->ssh, NULL);
    g_strv_builder_add_many(words, "--arg-file", PENDING, NULL);
    return g_strv_builder_end(words);
}

static GStrv slurm_command(const LauncherOptions *options, const char *folder, int n_commands, GError **error)
{
    int n_tasks = MIN(n_commands, MOST_ARRAY_TASKS);
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\n#SBATCH --job-name=faultline --ntasks=1 --output=" SLURM_LOG " --open-mode=append\n"
        "awk \"(NR - 1) %% %d == $SLURM_ARRAY_TASK_ID\" " PENDING " | sh -e\n",
        n_tasks);
    if (!folder_write(folder, SLURM_SCRIPT, script, error))
        return NULL;
    g_free(folder_add(folder, SLURM_LOG));
    g_autofree char *array =
        g_strdup_printf("--array=0-%d%%%d", n_tasks - 1, options->n_jobs ? options->n_jobs : n_tasks);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--wait", array, NULL);
    if (options->sbatch)
        g_strv_builder_addv(words, (const char **)options->sbatch);
    g_strv_builder_add(words, SLURM_SCRIPT);
    return g_strv_builder_end(words);
}

static void prepare_child(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

/* Reads until the launcher and its jobs have closed their output. */
static void follow(GPid launcher, int output_fd, GString *output, void (*tick)(void *data), void *data)
{
    for (bool is_told = false;; tick(data)) {
        if (interrupt_signal() && !is_told)
            is_told = kill(launcher, SIGTERM) == 0;
        if (poll(&(struct pollfd){output_fd, POLLIN}, 1, TICK_MS) <= 0)
            continue;
        char bytes[KEPT_OUTPUT_BYTES];
        ssize_t got = read(output_fd, bytes, sizeof bytes);
        if (got <= 0)
            return;
        if (output->len < KEPT_OUTPUT_BYTES)
            g_string_append_len(output, bytes, got);
    }
}

/* Only Ctrl-C cancels the array: it is meant to outlast a closed terminal. */
static void cancel_array(const char *sbatch_output)
{
    static const char announcement[] = "Submitted batch job ";
    const char *found = strstr(sbatch_output, announcement);
    if (!found || interrupt_signal() != SIGINT)
        return;
    found += strlen(announcement);
    g_autofree char *id = g_strndup(found, strspn(found, G_CSET_DIGITS));
    g_spawn_sync(NULL, (char *[]){"scancel", id, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                 NULL, NULL);
}

bool launcher_run(const LauncherOptions *options, const char *folder, const char *commands, int n_commands,
                  void (*tick)(void *data), void *data, GError **error)
{
    if (!folder_write(folder, PENDING, commands, error))
        return false;
    g_auto(GStrv) command =
        options->slurm ? slurm_command(options, folder, n_commands, error) : parallel_command(options);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PARALLEL_SHELL", "/bin/sh", TRUE);
    GPid launcher;
    int output_fd, status = 0;
    if (!command || !g_spawn_async_with_pipes(folder, command, environment,
                                              G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                              NULL, &launcher, NULL, &output_fd, NULL, error))
        return false;
    g_autoptr(GString) output = g_string_new(NULL);
    follow(launcher, output_fd, output, tick, data);
    close(output_fd);
    waitpid(launcher, &status, 0);
    if (options->slurm)
        cancel_array(output->str);
    return status == 0 || interrupt_signal() ||
           error_simulator(error, "%s did not complete the runs%s; the same command resumes them.\n%s",
                           command[0], options->slurm ? " (see " SLURM_LOG ")" : "", g_strstrip(output->str));
}
