#include "sim/study/sensitivity/sensitivity.h"

#include "fault-models/keys.h"
#include "sim/base/csv.h"
#include "sim/base/error.h"
#include "sim/job/folder.h"
#include "sim/job/summary.h"
#include "sim/study/sensitivity/shares.h"

static GPtrArray *list_points(Scenario *scenario, const SensitivityOptions *options, Batch *batch,
                              GError **error)
{
    scenario->runtime.list_calls = true;
    int run = batch_add(batch, scenario, error);
    scenario->runtime.list_calls = false;
    if (run < 0 || !batch_run(batch, error))
        return NULL;
    const json_t *summary = batch_summary(batch, run);
    if (!summary_is_finished(summary) || summary_figure(summary, "payload_skipped") > 0) {
        error_bad_input(error, "the healthy job must end, with real payloads: %s (see %s)",
                        summary_is_finished(summary) ? "set payload=real" : summary_string(summary, "reason"),
                        batch_folder(batch, run));
        return NULL;
    }
    g_autofree char *path = g_build_filename(batch_folder(batch, run), "calls.csv", NULL);
    g_autofree char *program = scenario_program_path(scenario);
    g_autoptr(GPtrArray) classes = points_read(path, scenario->ranks, program, error);
    for (guint i = classes && options->arguments ? classes->len : 0; i-- > 0;)
        if (!g_strv_contains(options->arguments, ((const PointClass *)classes->pdata[i])->argument))
            g_ptr_array_remove_index(classes, i);
    if (classes && !classes->len) {
        error_bad_input(error, "the program makes no call with an argument to strike");
        return NULL;
    }
    return g_steal_pointer(&classes);
}

/* FastFIT's outcomes, with divergence told from other wrong results. */
static const char *outcome_of(const json_t *summary)
{
    const char *verdict = summary_string(summary, "verdict");
    if (g_str_equal(verdict, "aborted") && strstr(summary_string(summary, "reason"), " got MPI_ERR"))
        verdict = "mpi-error";
    else if (g_str_equal(verdict, "slowed"))
        verdict = "unaffected";
    return g_intern_string(verdict);
}

static bool run_flips(Scenario *scenario, GArray *flips, Batch *batch, GError **error)
{
    scenario->runtime.watch_values = true;
    for (guint i = 0; i < flips->len; i++) {
        Flip *flip = &g_array_index(flips, Flip, i);
        g_autofree char *keys = flip_fault(flip, (int)i);
        FaultSpec *fault = fault_spec_parse(keys, error);
        if (!fault)
            return false;
        g_ptr_array_add(scenario->faults, fault);
        flip->run = batch_add(batch, scenario, error);
        g_ptr_array_set_size(scenario->faults, 0);
        if (flip->run < 0)
            return false;
    }
    if (!batch_run(batch, error))
        return false;
    for (guint i = 0; i < flips->len; i++)
        g_array_index(flips, Flip, i).outcome =
            outcome_of(batch_summary(batch, g_array_index(flips, Flip, i).run));
    return true;
}

static bool write_runs(const GArray *flips, const Batch *batch, const char *folder, GError **error)
{
    g_autofree char *path = folder_add(folder, "runs.csv");
    CsvWriter *csv =
        csv_writer_new(path, "run,site,argument,bit,rank,like_rank,nth,points,outcome,fault,reason", error);
    if (!csv)
        return false;
    for (guint i = 0; i < flips->len; i++) {
        const Flip *flip = &g_array_index(flips, Flip, i);
        g_autofree char *keys = flip_fault(flip, (int)i);
        csv_writer_number(csv, flip->run);
        csv_writer_text(csv, flip->class->site);
        csv_writer_text(csv, flip->class->argument);
        const double numbers[] = {flip->bit, flip->invocation.rank, flip->class->like_rank,
                                  flip->invocation.nth, flip->weight};
        for (size_t k = 0; k < G_N_ELEMENTS(numbers); k++)
            csv_writer_number(csv, numbers[k]);
        csv_writer_text(csv, flip->outcome);
        csv_writer_text(csv, keys);
        csv_writer_text(csv, summary_string(batch_summary(batch, flip->run), "reason"));
        csv_writer_end_row(csv);
    }
    return csv_writer_close(csv, error);
}

bool sensitivity_run(Scenario *scenario, const SensitivityOptions *options, Batch *batch, const char *folder,
                     SensitivityCounts *counts, GError **error)
{
    g_autoptr(GPtrArray) classes = list_points(scenario, options, batch, error);
    if (!classes)
        return false;
    gsl_rng *random = random_stream_new(scenario->seed, "sensitivity", 0);
    g_autoptr(GArray) flips =
        (options->is_uniform ? flips_draw_uniformly : flips_draw_by_class)(classes, options->n_runs, random);
    gsl_rng_free(random);
    *counts = (SensitivityCounts){flips_count_points(classes), (int)classes->len, (int)flips->len};
    return run_flips(scenario, flips, batch, error) && write_runs(flips, batch, folder, error) &&
           shares_write(flips, folder, error);
}
