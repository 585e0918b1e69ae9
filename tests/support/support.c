#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static char *scratch;

void scratch_enter(void)
{
    scratch = g_dir_make_tmp("faultline-test-XXXXXX", NULL);
    cr_assert(scratch && g_chdir(scratch) == 0);
}

void scratch_leave(void)
{
    RUN("rm", "-rf", scratch);
}

void write_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    cr_assert(g_file_set_contents(path, text, -1, NULL), "cannot write %s", path);
}

char *read_file(const char *path)
{
    char *text;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

static int exit_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

static void die_with_parent(void *data G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GPid start_argv(const char *folder, const char *const *argv)
{
    GPid process;
    cr_assert(
        g_spawn_async(folder, (char **)argv, NULL,
                      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                      die_with_parent, NULL, &process, NULL));
    return process;
}

int stop_process(GPid process, int signal_number)
{
    int status;
    cr_assert(kill(process, signal_number) == 0 && waitpid(process, &status, 0) == process);
    return exit_status(status);
}

void wait_for_text(const char *path, const char *text)
{
    for (;; g_usleep(10000)) {
        g_autofree char *contents = NULL;
        if (g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text))
            return;
    }
}

Ran run_argv(const char *const *argv)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "timeout", "--kill-after=10", "300", NULL);
    g_strv_builder_addv(command, (const char **)argv);
    g_auto(GStrv) words = g_strv_builder_end(command);
    Ran ran;
    int status;
    cr_assert(
        g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &ran.out, &ran.err, &status, NULL));
    ran.status = exit_status(status);
    return ran;
}

Ran run_openmpi_argv(int n_ranks, const char *const *argv)
{
    g_autofree char *count = g_strdup_printf("%d", n_ranks);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to",
                            "none", "--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca",
                            "btl_vader_single_copy_mechanism", "none", "--mca", OPENMPI_INTERFACE_KEY, "lo",
                            "--mca", "mpi_yield_when_idle", "1", "-n", count, NULL);
    g_strv_builder_addv(command, (const char **)argv);
    g_auto(GStrv) words = g_strv_builder_end(command);
    return run_argv((const char *const *)words);
}

void assert_status(Ran ran, int status)
{
    cr_assert_eq(ran.status, status, "exit status %d, not %d:\n%.2000s\n%.2000s", ran.status, status, ran.out,
                 ran.err);
}

void assert_contains(const char *text, const char *part)
{
    cr_assert(strstr(text, part), "'%s' is not in:\n%.3000s", part, text);
}

json_t *summary_value(const char *folder, const char *key)
{
    g_autofree char *path = g_build_filename(folder, "summary.json", NULL);
    json_t *value = json_load_file(path, 0, NULL);
    cr_assert(value, "cannot read %s", path);
    g_auto(GStrv) names = g_strsplit(key, ".", -1);
    for (char **name = names; *name; name++)
        value = json_object_get(value, *name);
    return value;
}

double summary_number(const char *folder, const char *key)
{
    json_t *value = summary_value(folder, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *summary_text(const char *folder, const char *key)
{
    json_t *value = summary_value(folder, key);
    return json_is_string(value) ? json_string_value(value) : "";
}

CsvTable *result_table(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GError *error = NULL;
    CsvTable *table = csv_table_read(path, &error);
    cr_assert(table, "%s", error ? error->message : "");
    return table;
}

int find_row(const CsvTable *table, const char *column, const char *text)
{
    for (int row = 0; row < table->n_rows; row++)
        if (strcmp(csv_table_text(table, row, column), text) == 0)
            return row;
    return -1;
}

int count_rows(const CsvTable *table, const char *column, const char *text)
{
    int count = 0;
    for (int row = 0; row < table->n_rows; row++)
        count += strcmp(csv_table_text(table, row, column), text) == 0;
    return count;
}

char *program_output(const char *folder, int rank)
{
    g_autofree char *path = g_build_filename(folder, "stdout.log", NULL);
    g_autofree char *log = read_file(path);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    GString *output = g_string_new(NULL);
    for (char **line = lines; *line && **line; line++) {
        char *end;
        long printer = strtol(strstr(*line, "rank ") + strlen("rank "), &end, 10);
        if (rank == ALL_RANKS || printer == rank)
            g_string_append_printf(output, "%s\n", strstr(end, "] ") + strlen("] "));
    }
    return g_string_free(output, FALSE);
}

static int compare_lines(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *sorted_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    return g_strjoinv("\n", lines);
}
