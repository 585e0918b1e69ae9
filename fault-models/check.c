/* The rules that span the keys of a fault. */
#include "fault-models/synthesis/targets.h"
#include "sim/base/error.h"

#include <math.h>

static bool refuse_target(const FaultModel *model, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int kind = PART_LINK; kind < PART_KIND_COUNT; kind++)
        if (model->targets & TARGET(kind))
            g_string_append_printf(keys, "%s'%s'", keys->len ? " or " : "", fault_target_key(kind));
    if (!keys->len)
        return error_bad_input(error, "%s takes no target", model->name);
    return error_bad_input(error, "%s takes one target, given by %s", model->name, keys->str);
}

static bool check_target_keys(const FaultSpec *spec, GError **error)
{
    int n_named = 0;
    for (PartKind kind = PART_LINK; kind < PART_KIND_COUNT; kind++)
        n_named += spec->target_names[kind] != NULL;
    return (n_named <= 1 && spec->model->targets & TARGET(fault_spec_target_kind(spec))) ||
           refuse_target(spec->model, error);
}

static bool has(const FaultSpec *spec, const char *key)
{
    return param_is_set(params_find(fault_spec_params, key), spec);
}

static bool check_companions(const FaultSpec *spec, GError **error)
{
    const Synthesis *synthesis = &spec->synthesis;
    bool recurs = has(spec, "mtbf") || has(spec, "mtbf_each");
    bool tampers = spec->model->tamper;
    PartKind kind = fault_spec_target_kind(spec);
    const struct {
        const char *key;
        bool is_allowed;
        const char *condition;
    } rules[] = {
        {"for", tampers || spec->model->end, "a fault that lasts"},
        {"every", tampers, "a fault that strikes calls"},
        {"times", tampers, "a fault that strikes calls"},
        {"caller", !tampers || kind == PART_FABRIC, "a fault that does not strike its target's own calls"},
        {"arrival", recurs, "'mtbf' or 'mtbf_each'"},
        {"mtbf", !has(spec, "mtbf_each"), "a fault without 'mtbf_each'"},
        {"shape", synthesis->arrival == ARRIVAL_WEIBULL, "arrival=weibull"},
        {"burst_length", synthesis->arrival == ARRIVAL_BURSTS, "arrival=bursts"},
        {"burst_gap", synthesis->arrival == ARRIVAL_BURSTS, "arrival=bursts"},
        {"until", recurs || synthesis->after, "'mtbf', 'mtbf_each' or 'after'"},
        {"limit", recurs || synthesis->after, "'mtbf', 'mtbf_each' or 'after'"},
        {"repair", has(spec, "for"), "'for', which gives the mean"},
        {"repair_sigma", synthesis->repair == REPAIR_LOGNORMAL, "repair=lognormal"},
        {"pick", !has(spec, "mtbf_each"), "a fault without 'mtbf_each'"},
        {"together", kind != PART_FABRIC && kind != PART_SWITCH, "a link, an adapter, a node or a rank"},
        {"together_chance", has(spec, "together"), "'together'"},
        {"rack_nodes", synthesis->together == TOGETHER_RACK, "together=rack"},
        {"after", !recurs, "a fault without 'mtbf' and 'mtbf_each'"},
        {"lag", synthesis->after != NULL, "'after'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (!rules[i].is_allowed && has(spec, rules[i].key))
            return error_bad_input(error, "%s: '%s' goes only with %s", spec->model->name, rules[i].key,
                                   rules[i].condition);
    if (synthesis->arrival == ARRIVAL_WEIBULL && !has(spec, "shape"))
        return error_bad_input(error, "arrival=weibull needs a 'shape', such as 0.7");
    if (synthesis->arrival == ARRIVAL_BURSTS && !(has(spec, "burst_length") && has(spec, "burst_gap")))
        return error_bad_input(error, "arrival=bursts needs 'burst_length' and 'burst_gap'");
    return true;
}

/* NULL on an error. */
static GPtrArray *list_members(const FaultSpec *spec, const PartNames *names, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)fault_spec_free);
    gsl_rng *random = random_stream_new(0, "check", 0);
    bool is_valid = spec->model->expand(spec, names, random, members, error);
    gsl_rng_free(random);
    return is_valid ? g_steal_pointer(&members) : NULL;
}

bool fault_spec_holds_corruption(const FaultSpec *spec, const PartNames *names)
{
    g_autoptr(GPtrArray) members = spec->model->expand ? list_members(spec, names, NULL) : NULL;
    return members && faults_corrupt(members);
}

bool fault_spec_check_leader(const FaultSpec *spec, const GPtrArray *specs, GError **error)
{
    if (!spec->synthesis.after)
        return true;
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < specs->len; i++) {
        char *id = ((const FaultSpec *)specs->pdata[i])->synthesis.id;
        if (g_strcmp0(id, spec->synthesis.after) == 0)
            return true;
        if (id)
            g_ptr_array_add(ids, id);
    }
    g_ptr_array_add(ids, NULL);
    return error_unknown(error, "fault id", spec->synthesis.after, (const char *const *)ids->pdata);
}

static bool check_collection(const FaultSpec *spec, const PartNames *names, GError **error)
{
    for (const Param *param = fault_spec_params; param->key; param++)
        if (fault_key_is_given(param, spec) &&
            !g_strv_contains((const char *const[]){"at", "until", "stream", "id", NULL}, param->key))
            return error_bad_input(error, "%s takes no '%s'", spec->model->name, param->key);
    g_autoptr(GPtrArray) members = list_members(spec, names, error);
    return members != NULL;
}

bool fault_spec_resolve(const FaultSpec *spec, const PartNames *names, Part *target, GError **error)
{
    *target = (Part){PART_FABRIC, 0};
    if (spec->model->expand)
        return check_collection(spec, names, error);
    if (!check_target_keys(spec, error) || !check_companions(spec, error))
        return false;
    if (spec->trigger.caller >= names->n_ranks)
        return error_bad_input(error, "caller: the job has ranks 0 to %d", names->n_ranks - 1);
    g_autoptr(Targets) targets = targets_new(spec, names, error);
    if (!targets)
        return false;
    *target = targets_at(targets, 0);
    return !spec->model->check || spec->model->check(spec, error);
}
