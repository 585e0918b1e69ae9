/* The parts that a spec may strike: one by name, those that a pattern matches, `random`, `job` or `same`. */
#pragma once

#include "fault-models/fault.h"

typedef struct {
    PartKind kind;
    int count;
    int *indices;      /* NULL: every part of the kind */
    bool is_drawn;     /* one is drawn even if the fault does not recur */
    bool is_inherited; /* `same`: it depends on the fault that this one follows */
} Targets;

/* Never empty. */
Targets *targets_new(const FaultSpec *spec, const PartNames *names, GError **error);
void targets_free(Targets *targets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Targets, targets_free)

static inline Part targets_at(const Targets *targets, int index)
{
    return (Part){targets->kind, targets->indices ? targets->indices[index] : index};
}

/* The parts of `kind` that are `part`, hold it or hang on it. May be empty. */
Targets *targets_at_place_of(const PartNames *names, PartKind kind, Part part);

/* The other parts of its kind in its node, switch or rack. May be empty. */
Targets *targets_beside(const PartNames *names, const Synthesis *synthesis, Part part);

/* `*` and `?` as in a shell, numbers such as [0-3,8] as in Slurm, and alternatives between commas. */
bool pattern_matches(const char *pattern, const char *name);
