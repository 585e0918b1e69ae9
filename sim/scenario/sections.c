#include "sim/scenario/sections.h"

#include "sim/scenario/binding.h"
#include "sim/scenario/yaml.h"

static const Param scenario_params[] = {
    {"format", PARAM_INT, offsetof(Scenario, format), "1", .min = 1, .max = 1,
     .help = "The version of this file format"},
    {"program", PARAM_LIST, offsetof(Scenario, program), "train-mlp",
     .help = "A bundled workload or a path, then its arguments"},
    {"directory", PARAM_PATH, offsetof(Scenario, directory),
     .help = "Where the program's relative paths find your files; by default, where the program was named"},
    {"ranks", PARAM_INT, offsetof(Scenario, ranks), "16", .min = 1, .max = 1048576,
     .help = "The size of MPI_COMM_WORLD"},
    {"seed", PARAM_INT, offsetof(Scenario, seed), "1",
     .help = "Decides every random choice of the simulator"},
    {"metrics", PARAM_MAP, offsetof(Scenario, metrics),
     .help = "Names, each with a regular expression whose first group finds the value in a line of output"},
    {0},
};

const Section scenario_sections[] = {
    {NULL, scenario_params, 0},
    {NULL, runtime_params, offsetof(Scenario, runtime)},
    {"platform", platform_params, offsetof(Scenario, platform)},
    {"transport", transport_params, offsetof(Scenario, transport)},
    {"collectives", collectives_params, offsetof(Scenario, collectives)},
    {"recovery", recovery_params, offsetof(Scenario, recovery)},
    {"mitigation", mitigation_params, offsetof(Scenario, mitigation)},
    {"long_run", long_run_params, offsetof(Scenario, long_run)},
    {0},
};

enum { N_SECTIONS = G_N_ELEMENTS(scenario_sections) - 1 };

static Binding bind_section(const Scenario *scenario, const Section *section)
{
    return (Binding){section->params, (char *)scenario + section->offset};
}

static bool read_fault(Scenario *scenario, const Doc *entry, GError **error)
{
    const Doc *kind = doc_get(entry, "kind");
    if (!kind || kind->kind != DOC_SCALAR)
        return doc_refuse(entry, error, "a fault needs a 'kind'; 'faultline list faults' shows them");
    FaultSpec *spec = fault_spec_new(kind->text, error);
    if (!spec)
        return doc_blame(kind, error);
    g_ptr_array_add(scenario->faults, spec);
    Binding bindings[] = {{fault_spec_params, spec}, {spec->model->params, spec->config}, {0}};
    return bindings_read(bindings, entry, kind->text, (const char *const[]){"kind", NULL}, error);
}

static bool read_sections(Scenario *scenario, const Doc *root, GError **error)
{
    Binding top_level[N_SECTIONS + 1] = {0};
    const char *nested[N_SECTIONS + 2] = {"faults"};
    int n_top_level = 0, n_nested = 1;
    for (const Section *section = scenario_sections; section->params; section++) {
        if (!section->name) {
            top_level[n_top_level++] = bind_section(scenario, section);
            continue;
        }
        nested[n_nested++] = section->name;
        const char *const others[] = {section->params == platform_params ? "preset" : NULL, NULL};
        if (!bindings_read((Binding[]){bind_section(scenario, section), {0}}, doc_get(root, section->name),
                           section->name, others, error))
            return false;
    }
    return bindings_read(top_level, root, "scenario", nested, error);
}

Scenario *sections_read(const Doc *root, GError **error)
{
    g_autoptr(Scenario) scenario = g_new0(Scenario, 1);
    scenario->faults = g_ptr_array_new_with_free_func((GDestroyNotify)fault_spec_free);
    for (const Section *section = scenario_sections; section->params; section++)
        params_init(section->params, bind_section(scenario, section).config);
    if (!read_sections(scenario, root, error))
        return NULL;
    const Doc *faults = doc_get(root, "faults");
    for (int i = 0; i < doc_length(faults); i++)
        if (!read_fault(scenario, doc_item(faults, i), error))
            return NULL;
    return g_steal_pointer(&scenario);
}

void scenario_free(Scenario *scenario)
{
    for (const Section *section = scenario_sections; section->params; section++)
        params_clear(section->params, bind_section(scenario, section).config);
    g_ptr_array_unref(scenario->faults);
    g_free(scenario);
}

char *scenario_to_yaml(const Scenario *scenario, GError **error)
{
    g_autoptr(Doc) root = doc_new(DOC_MAP, NULL, NULL);
    for (const Section *section = scenario_sections; section->params; section++) {
        Doc *map = section->name ? doc_put(root, section->name, doc_new(DOC_MAP, NULL, NULL)) : root;
        bindings_write((Binding[]){bind_section(scenario, section), {0}}, map);
    }
    Doc *faults = doc_put(root, "faults", doc_new(DOC_LIST, NULL, NULL));
    for (guint i = 0; i < scenario->faults->len; i++) {
        FaultSpec *spec = scenario->faults->pdata[i];
        Doc *entry = doc_append(faults, doc_new(DOC_MAP, NULL, NULL));
        doc_put(entry, "kind", doc_new(DOC_SCALAR, spec->model->name, NULL));
        bindings_write((Binding[]){{fault_spec_params, spec}, {spec->model->params, spec->config}, {0}},
                       entry);
    }
    return doc_to_yaml(root, error);
}
