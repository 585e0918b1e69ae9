/* Runs a file of shell commands with GNU parallel or as a Slurm job array. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int n_jobs; /* at once; 0 for one on each core, or for no limit under Slurm */
    char *ssh;  /* GNU parallel's --sshlogin; may be NULL */
    gboolean slurm;
    GStrv sbatch; /* more options for sbatch; may be NULL */
} LauncherOptions;

/* Runs the `n_commands` lines of `commands`, keeping its files in `folder`, an absolute path. Calls `tick` a
 * few times a second, and returns early after interrupt_signal(). */
bool launcher_run(const LauncherOptions *options, const char *folder, const char *commands, int n_commands,
                  void (*tick)(void *data), void *data, GError **error);
