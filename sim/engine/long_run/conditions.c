#include "sim/engine/long_run/conditions.h"

#include "fault-models/keys.h"

enum { NOBODY = -1 };

static void condition_free(void *data)
{
    Condition *condition = data;
    fault_spec_free(condition->spec);
    g_free(condition->target_name);
    g_free(condition->nature);
    g_free(condition);
}

void conditions_init(Conditions *conditions, const PartNames *names, const Allocation *allocation)
{
    *conditions = (Conditions){names, allocation, g_ptr_array_new_with_free_func(condition_free)};
}

static char *nature_of(const FaultSpec *spec)
{
    GString *text = g_string_new(spec->model->name);
    for (const Param *param = spec->model->params; param && param->key; param++) {
        g_autofree char *value = param_is_set(param, spec->config) ? param_format(param, spec->config) : NULL;
        g_string_append_printf(text, " %s", value ? value : "-");
    }
    return g_string_free(text, false);
}

void conditions_observe(Conditions *conditions, const Record *item)
{
    if (item->kind == RECORD_FAULT_START) {
        Condition *condition = g_new(Condition, 1);
        FaultSpec *spec = fault_spec_parse(item->text, NULL);
        *condition = (Condition){item->index, spec, .target_name = g_strdup(item->target),
                                 .nature = nature_of(spec), .is_new = true};
        fault_spec_resolve(spec, conditions->names, &condition->target, NULL);
        g_ptr_array_add(conditions->all, condition);
    }
    for (guint i = 0; item->kind == RECORD_FAULT_END && i < conditions->all->len; i++) {
        Condition *condition = conditions->all->pdata[i];
        condition->is_over |= condition->index == item->index;
    }
    conditions->have_changed |= item->kind == RECORD_FAULT_START || item->kind == RECORD_FAULT_END;
}

void conditions_prune(Conditions *conditions)
{
    for (guint i = conditions->all->len; i-- > 0;)
        if (((Condition *)conditions->all->pdata[i])->is_over)
            g_ptr_array_remove_index(conditions->all, i);
}

/* NOBODY for a rank, which is its own place, and for a part that no one node holds. */
static int node_of(const Conditions *conditions, Part target)
{
    return target.kind == PART_RANK ? NOBODY
                                    : conditions->names->holder(conditions->names->self, target, PART_NODE);
}

static int first_rank_on(const Allocation *allocation, int node)
{
    for (int rank = 0; rank < allocation->n_ranks; rank++)
        if (allocation->nodes[rank] == node)
            return rank;
    return NOBODY;
}

bool condition_bears_on_job(const Conditions *conditions, const Condition *condition)
{
    int node = node_of(conditions, condition->target);
    return node == NOBODY || first_rank_on(conditions->allocation, node) != NOBODY;
}

void condition_describe(const Conditions *conditions, const Condition *condition, GString *text)
{
    g_string_append_printf(text, "%s on %s under rank %d;", condition->nature, condition->target_name,
                           first_rank_on(conditions->allocation, node_of(conditions, condition->target)));
}
