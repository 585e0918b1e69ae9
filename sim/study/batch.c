#include "sim/study/batch.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/job/folder.h"
#include "sim/job/interrupt.h"
#include "sim/job/summary.h"
#include "sim/scenario/binding.h"
#include "sim/study/task.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define LINKS "runs"

enum { ID_LENGTH = 16, LONGEST_CHAIN = 3 };

static const double default_wall_limit_s = 3600, usable_memory_share = 0.9;

typedef struct {
    const char *ids[LONGEST_CHAIN + 1]; /* as task_run takes them; interned */
    char *folder;
    json_t *summary;
    bool is_done;
} Entry;

struct Batch {
    BatchOptions options;
    char *path;
    Folder *claim;
    GPtrArray *entries;
    guint n_collected;
    GHashTable *numbers;   /* id -> number */
    GHashTable *measurers; /* program and ranks -> the id of the run that measures their compute */
    GHashTable *checksums; /* path -> checksum */
    FILE *manifest;
};

static void entry_free(void *data)
{
    Entry *entry = data;
    g_free(entry->folder);
    json_decref(entry->summary);
    g_free(entry);
}

static void set_default_limits(BatchOptions *options)
{
    EngineOptions *engine = &options->job.engine;
    if (isnan(engine->wall_limit_s))
        engine->wall_limit_s = default_wall_limit_s;
    if (isnan(engine->memory_limit_bytes) && !options->launcher.slurm && !options->launcher.ssh) {
        double memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
        int n_jobs = options->launcher.n_jobs ? options->launcher.n_jobs : (int)g_get_num_processors();
        engine->memory_limit_bytes = 1e6 * ceil(usable_memory_share * memory_bytes / n_jobs / 1e6);
    }
}

Batch *batch_open(const char *folder, const BatchOptions *options, GError **error)
{
    Folder *claim = folder_resume(folder, error);
    if (!claim)
        return NULL;
    g_autoptr(Batch) batch = g_new(Batch, 1);
    g_autofree char *manifest = folder_add(folder, "manifest.txt");
    *batch = (Batch){*options,
                     g_canonicalize_filename(folder, NULL),
                     claim,
                     g_ptr_array_new_with_free_func(entry_free),
                     .numbers = g_hash_table_new(NULL, NULL),
                     .measurers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .manifest = fopen(manifest, "we")};
    set_default_limits(&batch->options);
    g_autofree char *store = folder_add(folder, TASK_STORE);
    g_autofree char *links = folder_add(folder, LINKS);
    if (!paths_remove_tree(links, error))
        return NULL;
    if (!batch->manifest || g_mkdir_with_parents(store, 0777) != 0 || g_mkdir(links, 0777) != 0) {
        error_bad_input(error, "cannot write in %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    interrupt_catch();
    return g_steal_pointer(&batch);
}

void batch_free(Batch *batch)
{
    if (batch->manifest)
        fclose(batch->manifest);
    folder_release(batch->claim);
    g_free(batch->path);
    g_ptr_array_unref(batch->entries);
    g_hash_table_unref(batch->numbers);
    g_hash_table_unref(batch->measurers);
    g_hash_table_unref(batch->checksums);
    g_free(batch);
}

static const char *file_checksum(Batch *batch, const char *path)
{
    if (!g_hash_table_contains(batch->checksums, path)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
        g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
        g_hash_table_insert(batch->checksums, g_strdup(path),
                            g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes));
    }
    return g_hash_table_lookup(batch->checksums, path);
}

/* Adds the contents of every file that the scenario names. */
static void append_file_checksums(Batch *batch, const Scenario *scenario, GString *facts)
{
    g_autofree char *program = scenario_program_path(scenario);
    g_autofree char *simulator = paths_installed("lib/faultline/libfaultline.so");
    g_string_append(facts, file_checksum(batch, program));
    g_string_append(facts, file_checksum(batch, simulator));
    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(Binding));
    for (const Section *section = scenario_sections; section->params; section++)
        g_array_append_vals(tables, &(Binding){section->params, (char *)scenario + section->offset}, 1);
    for (guint i = 0; i < scenario->faults->len; i++) {
        const FaultSpec *spec = scenario->faults->pdata[i];
        g_array_append_vals(tables, &(Binding){spec->model->params, spec->config}, 1);
    }
    for (guint i = 0; i < tables->len; i++) {
        const Binding *table = &g_array_index(tables, Binding, i);
        for (const Param *param = table->params; param && param->key; param++) {
            g_autofree char *path = param->type == PARAM_PATH ? param_format(param, table->config) : NULL;
            if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
                g_string_append(facts, file_checksum(batch, path));
        }
    }
}

/* Stores the scenario and returns its id, interned. `measurer` may be NULL. */
static const char *store(Batch *batch, const Scenario *scenario, const char *measurer, GError **error)
{
    g_autofree char *yaml = scenario_to_yaml(scenario, error);
    if (!yaml)
        return NULL;
    g_autoptr(GString) facts = g_string_new(yaml);
    g_string_append_printf(facts, "%s %d", measurer ? measurer : "",
                           scenario->faults->len && batch->options.job.no_baseline);
    append_file_checksums(batch, scenario, facts);
    g_autofree char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, -1);
    id[ID_LENGTH] = 0;
    g_autofree char *path = g_strdup_printf("%s/" TASK_STORE "/%s.yaml", batch->path, id);
    /* A file that is there may be locked by a task that still runs, so it must not be replaced. */
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_set_contents_full(
            path, yaml, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error))
        return NULL;
    return g_intern_string(id);
}

/* Runs of one command on one number of ranks replay the compute that the first of them measures. */
static bool store_chain(Batch *batch, const Scenario *scenario, const char **ids, GError **error)
{
    Scenario healthy = job_healthy_twin(scenario);
    const char *twin = store(batch, &healthy, NULL, error), *measurer = NULL;
    if (twin && scenario->runtime.compute == COMPUTE_MEASURED && !scenario->runtime.profile) {
        g_autofree char *command = g_strjoinv("\n", scenario->program);
        char *key = g_strdup_printf("%d %d %s", scenario->ranks, scenario->runtime.payload, command);
        measurer = g_hash_table_lookup(batch->measurers, key);
        measurer = measurer ? measurer : twin;
        g_hash_table_insert(batch->measurers, key, (void *)measurer);
        twin = twin == measurer ? twin : store(batch, &healthy, measurer, error);
    }
    if (!twin)
        return false;
    int length = 0;
    if (scenario->faults->len)
        ids[length++] = store(batch, scenario, measurer, error);
    if (!length || !batch->options.job.no_baseline)
        ids[length++] = twin;
    if (measurer != ids[length - 1])
        ids[length] = measurer;
    return ids[0] != NULL;
}

int batch_add(Batch *batch, const Scenario *scenario, GError **error)
{
    Entry entry = {0};
    if (!store_chain(batch, scenario, entry.ids, error))
        return -1;
    void *earlier;
    if (g_hash_table_lookup_extended(batch->numbers, entry.ids[0], NULL, &earlier))
        return GPOINTER_TO_INT(earlier);
    int number = batch_count(batch);
    entry.folder = g_strdup_printf("%s/" LINKS "/%d", batch->path, number);
    g_hash_table_insert(batch->numbers, (void *)entry.ids[0], GINT_TO_POINTER(number));
    g_ptr_array_add(batch->entries, g_memdup2(&entry, sizeof entry));
    g_autofree char *command = task_command_line(batch->path, entry.ids, &batch->options.job);
    g_autofree char *target = g_build_filename("..", TASK_STORE, entry.ids[0], NULL);
    if (fprintf(batch->manifest, "%s\n", command) > 0 && symlink(target, entry.folder) == 0)
        return number;
    error_simulator(error, "cannot write in %s: %s", batch->path, g_strerror(errno));
    return -1;
}

int batch_count(const Batch *batch)
{
    return (int)batch->entries->len;
}

static void update_progress(void *data)
{
    enum { MOST_LOOKED_AHEAD = 2000 };
    Batch *batch = data;
    int n_done = 0, n_looked = 0;
    for (guint i = batch->n_collected; i < batch->entries->len; i++) {
        Entry *entry = batch->entries->pdata[i];
        if (!entry->is_done && n_looked < MOST_LOOKED_AHEAD) {
            entry->is_done = task_is_done(batch->path, entry->ids[0], &batch->options.job);
            n_looked += !entry->is_done;
        }
        n_done += entry->is_done;
    }
    if (batch->options.show_progress)
        batch->options.show_progress(n_done, batch_count(batch) - (int)batch->n_collected);
}

static bool run_pending(Batch *batch, GError **error)
{
    const BatchOptions *options = &batch->options;
    g_autoptr(GString) commands = g_string_new(NULL);
    const Entry *last = NULL;
    int n_pending = 0;
    for (guint i = batch->n_collected; i < batch->entries->len; i++) {
        Entry *entry = batch->entries->pdata[i];
        entry->is_done = task_is_done(batch->path, entry->ids[0], &options->job);
        if (entry->is_done)
            continue;
        g_autofree char *command = task_command_line(batch->path, entry->ids, &options->job);
        g_string_append_printf(commands, "%s\n", command);
        last = entry;
        n_pending++;
    }
    /* Starting GNU parallel takes longer than a small run. */
    if (n_pending == 1 && !options->launcher.slurm && !options->launcher.ssh)
        return task_run(batch->path, last->ids, &options->job, error);
    return !n_pending || launcher_run(&options->launcher, batch->path, commands->str, n_pending,
                                      update_progress, batch, error);
}

bool batch_run(Batch *batch, GError **error)
{
    if (fflush(batch->manifest) != 0)
        return error_simulator(error, "cannot write in %s: %s", batch->path, g_strerror(errno));
    bool is_well = run_pending(batch, error);
    if (batch->options.show_progress)
        batch->options.show_progress(0, 0);
    if (is_well && interrupt_signal()) {
        g_set_error(error, FAULTLINE_ERROR, 128 + interrupt_signal(),
                    "interrupted; to go on, repeat the command with --out %s", batch->path);
        return false;
    }
    for (; is_well && batch->n_collected < batch->entries->len; batch->n_collected++) {
        Entry *entry = batch->entries->pdata[batch->n_collected];
        entry->summary = summary_read(entry->folder, error);
        is_well = entry->summary != NULL;
    }
    return is_well;
}

const json_t *batch_summary(const Batch *batch, int number)
{
    return ((Entry *)batch->entries->pdata[number])->summary;
}

const char *batch_folder(const Batch *batch, int number)
{
    return ((Entry *)batch->entries->pdata[number])->folder;
}
