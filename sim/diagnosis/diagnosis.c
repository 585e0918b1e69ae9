#include "sim/diagnosis/diagnosis.h"

#include "sim/base/error.h"
#include "sim/diagnosis/deaths.h"
#include "sim/diagnosis/devices.h"
#include "sim/diagnosis/hangs.h"
#include "sim/diagnosis/job_errors.h"
#include "sim/diagnosis/links.h"
#include "sim/diagnosis/output.h"
#include "sim/diagnosis/traffic.h"

#include <gio/gio.h>

#define LEAST_UNEXPLAINED 1.12 /* above FALCON's 10%, since no second sign confirms it */

static void blame_slowdown(const PaceChange *change, const PortCounters *counters, GArray *suspects)
{
    const PortHistory *port =
        traffic_most_held_up(counters, change->attempt_start_s, change->start_s, change->end_s);
    if (port && port->node && !port->is_adapter) {
        suspects_add(
            suspects,
            (Suspect){port->node, "slow-receiver", change->start_s, change->detected_s, GROUNDS_INFERENCE, 1},
            "Iterations went from %.3g s to %.3g s, and %s began to wait for this node's credits "
            "(PortXmitWait).",
            change->before_s, change->after_s, port->device);
        return;
    }
    g_autofree char *where =
        port ? g_strdup_printf("PortXmitWait rose most at %s, so the bottleneck lies beyond %s.",
                               port->device, port->link)
             : g_strdup("Added latency, or something that slows all ranks alike, would look so.");
    suspects_add(
        suspects, (Suspect){"job", "slowdown", change->start_s, change->detected_s, GROUNDS_SYMPTOM, 1},
        "Iterations went from %.3g s to %.3g s, but no rank lags its peers and no port counts errors. %s",
        change->before_s, change->after_s, where);
}

/* With no part to blame, the symptom itself is reported. */
static void report_unexplained(const Diagnosis *diagnosis, const PortCounters *counters, const GArray *errors)
{
    GArray *suspects = diagnosis->suspects;
    if (!suspects->len && errors->len) {
        const JobError *error = &g_array_index(errors, JobError, 0);
        suspects_add(suspects,
                     (Suspect){error->target, "error", error->time_s, error->time_s, GROUNDS_SYMPTOM, 3},
                     "At %.4g s, %s. The cause may lie elsewhere.", error->time_s, error->text);
    }
    for (guint i = 0; !suspects->len && i < diagnosis->changes->len; i++) {
        const PaceChange *change = &g_array_index(diagnosis->changes, PaceChange, i);
        if (change->after_s >= LEAST_UNEXPLAINED * change->before_s)
            blame_slowdown(change, counters, suspects);
    }
}

static bool check_holds_evidence(const char *folder, const GPtrArray *attempts, const PortCounters *counters,
                                 const GArray *errors, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return error_bad_input(error, "%s is no folder; name the results of one run", folder);
    return attempts->len || counters->ports->len || errors->len ||
           error_bad_input(error,
                           "%s holds no call timings, port counters or errors; name the results of one run, "
                           "made without `timings: off` or `long_run`",
                           folder);
}

Diagnosis *diagnosis_new(const char *folder, ChangeMethod method, GError **error)
{
    g_autoptr(GPtrArray) attempts = call_timings_read(folder, error);
    g_autoptr(PortCounters) counters = attempts ? port_counters_read(folder, error) : NULL;
    g_autoptr(GArray) errors = counters ? job_errors_read(folder, error) : NULL;
    if (!errors || !check_holds_evidence(folder, attempts, counters, errors, error))
        return NULL;
    g_autoptr(Diagnosis) diagnosis = g_new(Diagnosis, 1);
    *diagnosis =
        (Diagnosis){suspects_new(), pace_find_changes(attempts, method), pace_count_iterations(attempts),
                    .n_ports = (int)counters->ports->len, .has_timings = attempts->len > 0};
    GArray *suspects = diagnosis->suspects;
    links_examine(counters, suspects);
    deaths_examine(attempts, errors, suspects);
    for (guint i = 0; i < attempts->len; i++) {
        devices_examine(attempts->pdata[i], suspects);
        traffic_examine(counters, attempts->pdata[i], suspects);
        hangs_examine(attempts->pdata[i], errors, suspects);
    }
    if (!output_examine(folder, suspects, error))
        return NULL;
    report_unexplained(diagnosis, counters, errors);
    suspects_sort(suspects);
    return g_steal_pointer(&diagnosis);
}

void diagnosis_free(Diagnosis *diagnosis)
{
    g_array_unref(diagnosis->suspects);
    g_array_unref(diagnosis->changes);
    g_free(diagnosis);
}

json_t *diagnosis_to_json(const Diagnosis *diagnosis)
{
    json_t *changes = json_array();
    for (guint i = 0; i < diagnosis->changes->len; i++) {
        const PaceChange *change = &g_array_index(diagnosis->changes, PaceChange, i);
        json_array_append_new(changes, json_pack("{s:f s:f s:f s:f}", "start_s", change->start_s,
                                                 "detected_s", change->detected_s, "before_s",
                                                 change->before_s, "after_s", change->after_s));
    }
    return json_pack("{s:o s:o s:i s:i}", "suspects", suspects_to_json(diagnosis->suspects), "changes",
                     changes, "iterations", diagnosis->n_iterations, "ports", diagnosis->n_ports);
}

bool diagnosis_copy_evidence(const char *folder, const char *copy, GError **error)
{
    static const char *const whole_files[] = {"timings.csv", "ports.csv", "stdout.log"};
    for (size_t i = 0; i < G_N_ELEMENTS(whole_files); i++) {
        g_autoptr(GFile) from = g_file_new_build_filename(folder, whole_files[i], NULL);
        g_autoptr(GFile) to = g_file_new_build_filename(copy, whole_files[i], NULL);
        if (!g_file_copy(from, to, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
            return false;
    }
    g_autoptr(GArray) errors = job_errors_read(folder, error);
    return errors && job_errors_write(errors, copy, error);
}
