#include "collectives/select.h"

#include "collectives/selectors/selectors.h"
#include "sim/base/error.h"

#include <string.h>

static const char *const selector_names[] = {"openmpi",   "openmpi-4.0", "openmpi-4.1",
                                             "openmpi-5", "nccl",        NULL};

#define FORCED(operation, name)                                                                      \
    {                                                                                                \
        .key = (name), .type = PARAM_TEXT, .offset = offsetof(CollectivesConfig, forced[operation]), \
        .help = "Algorithm to run in place of the selector's choice"                                 \
    }

const Param collectives_params[] = {
    {.key = "selector",
     .type = PARAM_CHOICE,
     .offset = offsetof(CollectivesConfig, selector),
     .fallback = "openmpi",
     .choices = selector_names,
     .help = "The library whose rules choose each algorithm; openmpi is version 4.1"},
    {.key = "nccl_ll128",
     .type = PARAM_FLAG,
     .offset = offsetof(CollectivesConfig, nccl_ll128),
     .fallback = "true",
     .help = "Whether NCCL may use LL128, which needs NVLink and each adapter close to its GPU"},
    FORCED(COLL_BARRIER, "barrier"),
    FORCED(COLL_BCAST, "bcast"),
    FORCED(COLL_REDUCE, "reduce"),
    FORCED(COLL_ALLREDUCE, "allreduce"),
    FORCED(COLL_REDUCE_SCATTER, "reduce_scatter"),
    FORCED(COLL_SCAN, "scan"),
    FORCED(COLL_EXSCAN, "exscan"),
    FORCED(COLL_GATHER, "gather"),
    FORCED(COLL_GATHERV, "gatherv"),
    FORCED(COLL_SCATTER, "scatter"),
    FORCED(COLL_SCATTERV, "scatterv"),
    FORCED(COLL_ALLGATHER, "allgather"),
    FORCED(COLL_ALLGATHERV, "allgatherv"),
    FORCED(COLL_ALLTOALL, "alltoall"),
    FORCED(COLL_ALLTOALLV, "alltoallv"),
    {0},
};

const Algorithm *algorithm_find(Operation operation, const char *name, GError **error)
{
    for (const Algorithm *const *entry = operation_algorithms(operation); *entry; entry++)
        if (strcmp((*entry)->name, name) == 0 || g_strcmp0((*entry)->alias, name) == 0)
            return *entry;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, true);
    for (const Algorithm *const *entry = operation_algorithms(operation); *entry; entry++)
        g_ptr_array_add(known, (gpointer)(*entry)->name);
    g_autofree char *what = g_strconcat(operation_name(operation), " algorithm", NULL);
    error_unknown(error, what, name, (const char *const *)known->pdata);
    return NULL;
}

bool collectives_config_check(const CollectivesConfig *config, const char **bad_key, GError **error)
{
    for (Operation operation = 0; operation < COLL_COUNT; operation++) {
        if (config->forced[operation] && !algorithm_find(operation, config->forced[operation], error)) {
            *bad_key = operation_name(operation);
            return false;
        }
    }
    return true;
}

const Algorithm *collectives_select(const CollectivesConfig *config, Collective *call, GError **error)
{
    const char *forced = config->forced[call->operation];
    call->select_stage = config->selector == SELECTOR_OPENMPI_4_0 ? select_openmpi_4_0 : select_openmpi_4_1;
    if (!forced) {
        if (config->selector == SELECTOR_NCCL)
            select_nccl(config, call);
        else if (config->selector == SELECTOR_OPENMPI_5)
            select_openmpi_5(call);
        else
            call->select_stage(call);
        return call->algorithm;
    }
    call->algorithm = algorithm_find(call->operation, forced, error);
    if (!call->algorithm)
        return NULL;
    const char *refusal = call->algorithm->refusal ? call->algorithm->refusal(call) : NULL;
    if (refusal) {
        error_bad_input(error, "collectives.%s: '%s' cannot run this call on %d ranks: %s",
                        operation_name(call->operation), forced, call->size, refusal);
        return NULL;
    }
    if (config->selector == SELECTOR_NCCL)
        tune_nccl(config, call);
    return call->algorithm;
}
