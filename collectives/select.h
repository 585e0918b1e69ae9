/* Which algorithm runs a call. */
#pragma once

#include "collectives/schedule.h"
#include "sim/base/param.h"

typedef enum {
    SELECTOR_OPENMPI,
    SELECTOR_OPENMPI_4_0,
    SELECTOR_OPENMPI_4_1,
    SELECTOR_OPENMPI_5,
    SELECTOR_NCCL
} Selector;

typedef struct {
    Selector selector;
    bool nccl_ll128;
    char *forced[COLL_COUNT]; /* an algorithm's name, or NULL for the selector's choice */
} CollectivesConfig;

extern const Param collectives_params[];

/* Refuses unknown algorithm names, with a suggestion; `bad_key` is then the parameter at fault. */
bool collectives_config_check(const CollectivesConfig *config, const char **bad_key, GError **error);

/* Also sets the call's tuning fields. NULL if a forced algorithm cannot run this call. */
const Algorithm *collectives_select(const CollectivesConfig *config, Collective *call, GError **error);

/* As in scenario keys: "allreduce", "reduce_scatter". */
const char *operation_name(Operation operation);

/* NULL-terminated. */
const Algorithm *const *operation_algorithms(Operation operation);

/* By name or alias. */
const Algorithm *algorithm_find(Operation operation, const char *name, GError **error);

/* What NCCL gives a send between two of these ranks. */
GpuKernel nccl_peer_kernel(const NodeLayout *layout);
