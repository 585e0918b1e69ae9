/* A kind of fault, a scenario's request for one, and one that is under way. */
#pragma once

#include "sim/base/events.h"
#include "sim/base/hooks.h"
#include "sim/base/param.h"
#include "sim/base/random.h"

#define TARGET(kind) (1U << (kind))

typedef struct FaultModel FaultModel;

/* One entry of a scenario's `faults`: `kind`, the keys of fault_spec_params, and those of its model. */
typedef struct {
    const FaultModel *model;
    double at_s;
    double for_s;                        /* NAN: it stays */
    char *target_names[PART_KIND_COUNT]; /* as typed; at most one is set */
    void *config;                        /* of the model's `params` */
} FaultSpec;

typedef struct {
    Cause cause;
    const FaultSpec *spec;
    const void *config;
    Part target;
    Events *events;
    gsl_rng *random;
    void *state; /* zeroed `state_size` bytes */
} Fault;

struct FaultModel {
    const char *name;
    const char *help;
    unsigned targets; /* with TARGET(PART_FABRIC), naming no target means the whole fabric */
    const Param *params;
    size_t config_size;
    size_t state_size;
    bool reboots; /* without `for`, a job that restarts gets its target back after the restart delay */
    bool (*check)(const FaultSpec *spec, GError **error); /* optional: rules that span keys */
    void (*begin)(Fault *fault, const Hooks *hooks);
    void (*end)(Fault *fault, const Hooks *hooks);
};

/* How the names of parts are looked up, and back. */
typedef struct {
    const void *self;
    bool (*find)(const void *self, PartKind kind, const char *name, Part *out, GError **error);
    char *(*name)(const void *self, Part part); /* the caller frees it */
    int (*count)(const void *self, PartKind kind);
    int n_ranks;
} PartNames;

extern const Param fault_spec_params[];

/* Every model, NULL-terminated. */
const FaultModel *const *fault_models(void);

/* A spec with the defaults of `kind`; NULL, with a suggestion, if there is no such kind. */
FaultSpec *fault_spec_new(const char *kind, GError **error);
void fault_spec_free(FaultSpec *spec);

/* Checks a filled-in spec against the platform and finds its target. */
bool fault_spec_resolve(const FaultSpec *spec, const PartNames *names, Part *target, GError **error);
