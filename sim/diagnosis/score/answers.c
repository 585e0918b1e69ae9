#include "sim/diagnosis/score/answers.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/diagnosis/diagnosis.h"
#include "sim/job/summary.h"

const char *detector_name(int detector)
{
    return detector == DETECTOR_USER       ? "yours"
           : detector == DETECTOR_DIAGNOSE ? "diagnose"
                                           : change_method_names[detector];
}

static json_t *slowdowns_of(const GArray *changes)
{
    json_t *alarms = json_array();
    for (guint i = 0; i < changes->len; i++) {
        const PaceChange *change = &g_array_index(changes, PaceChange, i);
        if (change->after_s > change->before_s)
            json_array_append_new(
                alarms, json_pack("{s:f s:f}", "start_s", change->start_s, "detected_s", change->detected_s));
    }
    return alarms;
}

static json_t *ask_command(const char *const *command, const char *copy, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add(builder, copy);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *output = NULL;
    g_autoptr(GError) flaw = NULL;
    int status;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, &status, &flaw) ||
        !g_spawn_check_wait_status(status, &flaw)) {
        error_bad_input(error, "--detector: %s", flaw->message);
        return NULL;
    }
    g_autoptr(json_t) answer = json_loads(output, 0, NULL);
    json_t *suspects = json_object_get(answer, "suspects");
    if (json_is_array(suspects))
        return json_incref(suspects);
    error_bad_input(error,
                    "--detector must print JSON with a list `suspects`, as `faultline diagnose --json` does");
    return NULL;
}

static json_t *ask_all(const char *copy, const char *const *command, GError **error)
{
    g_autoptr(json_t) answers = json_array();
    g_autoptr(GPtrArray) attempts = call_timings_read(copy, error);
    g_autoptr(Diagnosis) diagnosis = attempts ? diagnosis_new(copy, CHANGES_BY_VERIFIED_BOCD, error) : NULL;
    if (!diagnosis)
        return NULL;
    for (int method = 0; method < N_CHANGE_METHODS; method++) {
        g_autoptr(GArray) changes = pace_find_changes(attempts, (ChangeMethod)method);
        json_array_append_new(answers, slowdowns_of(changes));
    }
    json_array_append_new(answers, suspects_to_json(diagnosis->suspects));
    if (command && json_array_append_new(answers, ask_command(command, copy, error)) != 0)
        return NULL;
    return g_steal_pointer(&answers);
}

json_t *answers_collect(const char *folder, const char *const *command, GError **error)
{
    g_autofree char *copy = g_dir_make_tmp("faultline-symptoms-XXXXXX", error);
    if (!copy)
        return NULL;
    json_t *answers = diagnosis_copy_evidence(folder, copy, error) ? ask_all(copy, command, error) : NULL;
    paths_remove_tree(copy, NULL);
    return answers;
}
