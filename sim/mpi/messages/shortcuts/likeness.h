/* What makes two calls on one communicator run the same schedule. */
#pragma once

#include "sim/mpi/messages/executor.h"

typedef struct {
    const Algorithm *algorithm;
    size_t count, element_bytes;
    Operation operation;
    bool in_place, commutative;
} Likeness;

static inline Likeness likeness_of(const Execution *execution)
{
    const Collective *call = &execution->call;
    return (Likeness){execution->algorithm, call->count,         call->element_bytes,
                      call->operation,      execution->in_place, call->commutative};
}

static inline bool execution_is_like(const Execution *execution, const Likeness *other)
{
    Likeness own = likeness_of(execution);
    return own.algorithm == other->algorithm && own.count == other->count &&
           own.element_bytes == other->element_bytes && own.operation == other->operation &&
           own.in_place == other->in_place && own.commutative == other->commutative;
}
