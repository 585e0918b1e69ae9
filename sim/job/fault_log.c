#include "sim/job/fault_log.h"

#include "fault-models/keys.h"
#include "sim/base/csv.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"

#include <math.h>

enum { MOST_WARNINGS = 5 };

typedef struct {
    double start_s, end_s, hits;
    char *kind, *target, *keys;
} Entry;

struct FaultLog {
    char *path;
    GPtrArray *entries; /* in order of their start */
    GHashTable *by_index;
    GHashTable *fruitful; /* the entries of `faults` of which one has started */
    bool has_changed;
};

static void entry_free(void *data)
{
    Entry *entry = data;
    g_free(entry->kind);
    g_free(entry->target);
    g_free(entry->keys);
    g_free(entry);
}

FaultLog *fault_log_new(const char *folder)
{
    FaultLog *log = g_new(FaultLog, 1);
    *log = (FaultLog){folder_add(folder, "faults.csv"), g_ptr_array_new_with_free_func(entry_free),
                      g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), true};
    return log;
}

void fault_log_free(FaultLog *log)
{
    g_free(log->path);
    g_ptr_array_unref(log->entries);
    g_hash_table_unref(log->by_index);
    g_hash_table_unref(log->fruitful);
    g_free(log);
}

void fault_log_take(FaultLog *log, const Record *record)
{
    log->has_changed = true;
    Entry *entry = g_hash_table_lookup(log->by_index, GINT_TO_POINTER(record->index));
    if (record->kind == RECORD_FAULT_START) {
        entry = g_new(Entry, 1);
        *entry = (Entry){record->time_s,        NAN, 0, g_strdup(record->name), g_strdup(record->target),
                         g_strdup(record->text)};
        g_ptr_array_add(log->entries, entry);
        g_hash_table_insert(log->by_index, GINT_TO_POINTER(record->index), entry);
        g_hash_table_add(log->fruitful, GINT_TO_POINTER((int)record->values[0]));
    } else if (entry && record->kind == RECORD_FAULT_END) {
        entry->end_s = record->time_s;
    } else if (entry) {
        entry->hits += record->values[0];
    }
}

bool fault_log_flush(FaultLog *log, GError **error)
{
    if (!log->has_changed)
        return true;
    log->has_changed = false;
    CsvWriter *csv = csv_writer_new(log->path, "start_s,end_s,kind,target,hits,fault", error);
    if (!csv)
        return false;
    for (guint i = 0; i < log->entries->len; i++) {
        const Entry *entry = log->entries->pdata[i];
        csv_writer_number(csv, entry->start_s);
        csv_writer_number(csv, entry->end_s);
        csv_writer_text(csv, entry->kind);
        csv_writer_text(csv, entry->target);
        csv_writer_number(csv, entry->hits);
        csv_writer_text(csv, entry->keys);
        csv_writer_end_row(csv);
    }
    return csv_writer_close(csv, error);
}

double fault_log_last_start_s(const FaultLog *log, double time_s)
{
    for (guint i = log->entries->len; i-- > 0;) {
        const Entry *entry = log->entries->pdata[i];
        /* The caller's time comes from a subtraction. */
        if (entry->start_s <= time_s * (1 + 1e-12))
            return entry->start_s;
    }
    return NAN;
}

bool fault_log_write_replay(const FaultLog *log, const Scenario *scenario, const char *folder, GError **error)
{
    if (!log->entries->len)
        return true;
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func((GDestroyNotify)fault_spec_free);
    for (guint i = 0; i < log->entries->len; i++) {
        FaultSpec *spec = fault_spec_parse(((const Entry *)log->entries->pdata[i])->keys, error);
        if (!spec)
            return false;
        g_ptr_array_add(faults, spec);
    }
    Scenario fixed = *scenario;
    fixed.faults = faults;
    g_autofree char *yaml = scenario_to_yaml(&fixed, error);
    return yaml && folder_write(folder, "replay.yaml", yaml, error);
}

void fault_log_summarise(const FaultLog *log, const Scenario *scenario, json_t *summary)
{
    summary_set_figure(summary, "faults", log->entries->len);
    /* An engine counts the hits when it ends. */
    if (g_str_equal(summary_string(summary, "ending"), "interrupted"))
        return;
    double hits = 0;
    int n_idle = 0;
    for (guint i = 0; i < log->entries->len; i++) {
        const Entry *entry = log->entries->pdata[i];
        hits += entry->hits;
        if (entry->hits == 0 && ++n_idle <= MOST_WARNINGS)
            summary_warn(
                summary, "%s on %s at %g s touched nothing: the job did not use it while it lasted%s",
                entry->kind, entry->target, entry->start_s,
                summary_figure(summary, "attempts") > 1 ? ", but it may have delayed or moved a restart"
                                                        : "");
    }
    for (guint i = 0; i < scenario->faults->len; i++) {
        const FaultSpec *spec = scenario->faults->pdata[i];
        if (!g_hash_table_contains(log->fruitful, GINT_TO_POINTER(i)) && ++n_idle <= MOST_WARNINGS)
            summary_warn(summary,
                         "faults.%u (%s) touched nothing: it had not started when the job ended, at %g s", i,
                         spec->model->name, summary_figure(summary, "time_s"));
    }
    if (*summary_string(summary, "fault_missed"))
        summary_warn(summary, "%s", summary_string(summary, "fault_missed"));
    if (n_idle > MOST_WARNINGS)
        summary_warn(summary, "%d more faults touched nothing", n_idle - MOST_WARNINGS);
    summary_set_figure(summary, "fault_hits", hits);
}
