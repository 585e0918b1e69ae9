#include "fault-models/fault.h"

#include "fault-models/network/table.h"
#include "fault-models/node/table.h"
#include "sim/base/error.h"

static const FaultModel *const *const families[] = {network_faults, node_faults};

static const char *const part_keys[PART_KIND_COUNT] = {[PART_LINK] = "link",
                                                       [PART_SWITCH] = "switch",
                                                       [PART_NODE] = "node",
                                                       [PART_HCA] = "hca",
                                                       [PART_RANK] = "rank"};

const Param fault_spec_params[] = {
    {"at", PARAM_TIME, offsetof(FaultSpec, at_s), "0s", .help = "When it starts"},
    {"for", PARAM_TIME, offsetof(FaultSpec, for_s), .help = "How long it lasts; by default it stays"},
    {"link", PARAM_TEXT, offsetof(FaultSpec, target_names[PART_LINK]),
     .help = "A link, named by its ends: leaf0:spine1"},
    {"switch", PARAM_TEXT, offsetof(FaultSpec, target_names[PART_SWITCH]), .help = "A switch"},
    {"node", PARAM_TEXT, offsetof(FaultSpec, target_names[PART_NODE]), .help = "A node"},
    {"hca", PARAM_TEXT, offsetof(FaultSpec, target_names[PART_HCA]), .help = "An adapter"},
    {"rank", PARAM_TEXT, offsetof(FaultSpec, target_names[PART_RANK]), .help = "A rank of MPI_COMM_WORLD"},
    {0},
};

const FaultModel *const *fault_models(void)
{
    static GPtrArray *models;
    if (!models) {
        models = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
            for (const FaultModel *const *model = families[i]; *model; model++)
                g_ptr_array_add(models, (void *)*model);
        g_ptr_array_add(models, NULL);
    }
    return (const FaultModel *const *)models->pdata;
}

FaultSpec *fault_spec_new(const char *kind, GError **error)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (const FaultModel *const *model = fault_models(); *model; model++) {
        g_ptr_array_add(kinds, (void *)(*model)->name);
        if (!g_str_equal((*model)->name, kind))
            continue;
        FaultSpec *spec = g_new0(FaultSpec, 1);
        spec->model = *model;
        spec->config = g_malloc0((*model)->config_size);
        params_init(fault_spec_params, spec);
        if ((*model)->params)
            params_init((*model)->params, spec->config);
        return spec;
    }
    g_ptr_array_add(kinds, NULL);
    error_unknown(error, "fault kind", kind, (const char *const *)kinds->pdata);
    return NULL;
}

void fault_spec_free(FaultSpec *spec)
{
    if (spec->model->params)
        params_clear(spec->model->params, spec->config);
    params_clear(fault_spec_params, spec);
    g_free(spec->config);
    g_free(spec);
}

static bool refuse_target(const FaultModel *model, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int kind = PART_LINK; kind < PART_KIND_COUNT; kind++)
        if (model->targets & TARGET(kind))
            g_string_append_printf(keys, "%s'%s'", keys->len ? " or " : "", part_keys[kind]);
    if (!keys->len)
        return error_bad_input(error, "%s takes no target", model->name);
    return error_bad_input(error, "%s takes one target, given by %s", model->name, keys->str);
}

static bool find_rank(const char *name, int n_ranks, Part *target, GError **error)
{
    guint64 rank;
    const char *digits = g_str_has_prefix(name, "rank") ? name + strlen("rank") : name;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, n_ranks - 1, &rank, NULL))
        return error_bad_input(error, "unknown rank '%s'; the job has ranks 0 to %d", name, n_ranks - 1);
    *target = (Part){PART_RANK, (int)rank};
    return true;
}

bool fault_spec_resolve(const FaultSpec *spec, const PartNames *names, Part *target, GError **error)
{
    PartKind named = PART_FABRIC;
    for (PartKind kind = PART_LINK; kind < PART_KIND_COUNT; kind++) {
        if (spec->target_names[kind] && named != PART_FABRIC)
            return refuse_target(spec->model, error);
        if (spec->target_names[kind])
            named = kind;
    }
    if (!(spec->model->targets & TARGET(named)))
        return refuse_target(spec->model, error);
    *target = (Part){PART_FABRIC, 0};
    if (named == PART_RANK && !find_rank(spec->target_names[named], names->n_ranks, target, error))
        return false;
    if (named != PART_RANK && named != PART_FABRIC &&
        !names->find(names->self, named, spec->target_names[named], target, error))
        return false;
    return !spec->model->check || spec->model->check(spec, error);
}
