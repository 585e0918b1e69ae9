#include "sim/scenario/scenario.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/fabric/part_names.h"
#include "sim/scenario/sections.h"

#include <string.h>

#define WORKLOADS "lib/faultline/workloads"

static bool is_bundled(const char *name)
{
    g_autofree char *path = paths_installed(WORKLOADS "/%s", name);
    return !strchr(name, '/') && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *scenario_program_path(const Scenario *scenario)
{
    const char *name = scenario->program[0];
    return g_path_is_absolute(name) ? g_strdup(name) : paths_installed(WORKLOADS "/%s", name);
}

static char *find_program(const char *name, const char *folder, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    if (strchr(name, '/')) {
        error_bad_input(error, "there is no program %s", path);
        return NULL;
    }
    g_autofree char *installed = g_find_program_in_path(name);
    if (installed)
        return g_canonicalize_filename(installed, NULL);
    g_autofree char *bundled = paths_installed(WORKLOADS);
    g_auto(GStrv) workloads = paths_list(bundled, "");
    error_unknown(error, "program", name, (const char *const *)workloads);
    return NULL;
}

static bool resolve_program(Scenario *scenario, const Doc *typed, GError **error)
{
    if (!scenario->program[0])
        return doc_refuse(typed, error, "program is empty");
    const char *folder = typed ? typed->folder : NULL;
    if (!scenario->directory)
        scenario->directory = g_canonicalize_filename(".", folder);
    bool is_workload = is_bundled(scenario->program[0]);
    if ((int)scenario->runtime.compute == PARAM_UNSET)
        scenario->runtime.compute = is_workload ? COMPUTE_DECLARED : COMPUTE_MEASURED;
    if (is_workload)
        return true;
    char *path = find_program(scenario->program[0], folder, error);
    if (!path)
        return doc_blame(typed, error);
    g_free(scenario->program[0]);
    scenario->program[0] = path;
    return true;
}

static Scenario *resolve(const Doc *root, GError **error)
{
    g_autoptr(Scenario) scenario = sections_read(root, error);
    /* Set here, so that the healthy twin inherits it. */
    if (scenario)
        scenario->runtime.watch_values |= faults_corrupt(scenario->faults);
    return scenario && resolve_program(scenario, doc_get(root, "program"), error) ? g_steal_pointer(&scenario)
                                                                                  : NULL;
}

/* `typed` is NULL for a default. */
static bool check_pattern(const Doc *typed, GError **error)
{
    if (!typed || typed->kind == DOC_NULL)
        return true;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GRegex) regex = g_regex_new(typed->text, 0, 0, &failure);
    if (!regex)
        return doc_refuse(typed, error, "%s: %s", typed->key, failure->message);
    if (g_regex_get_capture_count(regex) == 0)
        return doc_refuse(typed, error, "%s: put the number in parentheses, as in '%s ([0-9.]+)'", typed->key,
                          typed->key);
    return true;
}

static bool check_patterns(const Doc *root, GError **error)
{
    const Doc *metrics = doc_get(root, "metrics");
    if (metrics && metrics->kind == DOC_SCALAR)
        return doc_refuse(metrics, error, "metrics takes names and patterns, as in {loss: 'loss ([0-9.]+)'}");
    for (int i = 0; i < doc_length(metrics); i++)
        if (!check_pattern(doc_item(metrics, i), error))
            return false;
    return check_pattern(doc_get(root, "step_pattern"), error);
}

static bool check_inputs_exist(const Doc *root, GError **error)
{
    static const char *const keys[] = {"profile", "stdin"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const Doc *typed = doc_get(root, keys[i]);
        g_autofree char *path = typed && typed->kind == DOC_SCALAR ? doc_path(typed) : NULL;
        if (path && !g_file_test(path, G_FILE_TEST_EXISTS))
            return doc_refuse(typed, error, "%s: there is no file %s; name another, or remove the key",
                              keys[i], path);
    }
    return true;
}

static bool check_collectives(const Scenario *scenario, const Doc *root, GError **error)
{
    const char *key = "";
    return collectives_config_check(&scenario->collectives, &key, error) ||
           doc_blame(doc_get(doc_get(root, "collectives"), key), error);
}

static bool resolve_targets(Scenario *scenario, const Doc *root, GError **error)
{
    Platform *platform = platform_new(&scenario->platform, scenario->ranks, scenario->seed, error);
    if (!platform)
        return doc_blame(doc_get(root, "platform"), error);
    PartNames names = scenario_part_names(scenario, platform);
    bool is_valid = true;
    for (guint i = 0; is_valid && i < scenario->faults->len; i++) {
        const FaultSpec *spec = scenario->faults->pdata[i];
        is_valid = (fault_spec_resolve(spec, &names, &(Part){0}, error) &&
                    fault_spec_check_leader(spec, scenario->faults, error)) ||
                   doc_blame(doc_item(doc_get(root, "faults"), (int)i), error);
        scenario->runtime.watch_values |= is_valid && fault_spec_holds_corruption(spec, &names);
    }
    platform_free(platform);
    return is_valid;
}

Scenario *scenario_new(const ScenarioRequest *request, GError **error)
{
    g_autoptr(Doc) root = request_merge(request, error);
    g_autoptr(Scenario) scenario = root ? resolve(root, error) : NULL;
    bool is_valid = scenario && check_patterns(root, error) && check_inputs_exist(root, error) &&
                    check_collectives(scenario, root, error) && resolve_targets(scenario, root, error);
    return is_valid ? g_steal_pointer(&scenario) : NULL;
}

static GStrv join_lists(GStrv first, const char *const *second)
{
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    if (first)
        g_strv_builder_addv(joined, (const char **)first);
    if (second)
        g_strv_builder_addv(joined, (const char **)second);
    return g_strv_builder_end(joined);
}

Scenario *scenario_new_with(const ScenarioRequest *request, const char *const *faults,
                            const char *const *settings, GError **error)
{
    g_auto(GStrv) all_faults = join_lists(request->faults, faults);
    g_auto(GStrv) all_settings = join_lists(request->settings, settings);
    ScenarioRequest extended = *request;
    extended.faults = all_faults;
    extended.settings = all_settings;
    return scenario_new(&extended, error);
}

Scenario *scenario_load(const char *path, GError **error)
{
    g_autoptr(Doc) root = request_merge(&(ScenarioRequest){.file = (char *)path}, error);
    return root ? resolve(root, error) : NULL;
}

Scenario *scenario_load_platform(const char *name_or_file, const char *const *settings, GError **error)
{
    g_autoptr(Doc) root = request_merge(
        &(ScenarioRequest){.platform = (char *)name_or_file, .settings = (GStrv)settings}, error);
    return root ? sections_read(root, error) : NULL;
}

PartNames scenario_part_names(const Scenario *scenario, const Platform *platform)
{
    PartNames names = platform_part_names(platform);
    names.n_ranks = scenario->ranks;
    return names;
}
