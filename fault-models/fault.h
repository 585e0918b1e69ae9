/* A kind of fault, a scenario's request for one, and one that is under way. */
#pragma once

#include "fault-models/synthesis/synthesis.h"
#include "fault-models/trigger.h"
#include "sim/base/events.h"
#include "sim/base/hooks.h"
#include "sim/base/param.h"
#include "sim/base/random.h"

#define TARGET(kind) (1U << (kind))

typedef struct FaultModel FaultModel;

/* One entry of a scenario's `faults`: `kind`, the keys of fault_spec_params, and those of its model. */
typedef struct {
    const FaultModel *model;
    void *config; /* of the model's `params` */
    double at_s;
    double for_s;                        /* NAN: it stays */
    char *target_names[PART_KIND_COUNT]; /* as typed; at most one is set */
    Trigger trigger;
    bool external;
    int stream;
    int entry;           /* of a fault that has been drawn: the place in `faults` that it comes from */
    Synthesis synthesis; /* last: a fault that has been drawn is told by the fields above */
} FaultSpec;

struct Fault {
    Cause cause;
    const FaultSpec *spec; /* with this fault's own `at` and `for` */
    const void *config;
    Part target;
    Events *events;
    gsl_rng *random;
    void *state;  /* zeroed `state_size` bytes */
    char *missed; /* see fault_miss */
};

/* How the names of parts are looked up, and back. */
typedef struct {
    const void *self;
    bool (*find)(const void *self, PartKind kind, const char *name, Part *out, GError **error);
    char *(*name)(const void *self, Part part); /* the caller frees it */
    int (*count)(const void *self, PartKind kind);
    int n_ranks;
    /* Optional. The node or the lowest switch, as `kind` says, on which a part hangs; -1 if there is none.
     * A rank's are those of its first attempt. */
    int (*holder)(const void *self, Part part, PartKind kind);
} PartNames;

typedef enum {
    HARMS_TIME,     /* whatever is delivered is right */
    HARMS_DELIVERY, /* a call may get data that was not meant for it, or none */
    HARMS_DATA,     /* it changes bytes, so it needs real payloads */
} Harm;

/* A model acts through `begin` and `end`, or through `tamper`, or stands for others through `expand`. */
struct FaultModel {
    const char *name;
    const char *help;
    unsigned targets; /* with TARGET(PART_FABRIC), naming no target means the whole fabric */
    const Param *params;
    size_t config_size;
    size_t state_size;
    bool reboots;      /* without `for`, a job that restarts gets its target back after the restart delay */
    bool frees_nobody; /* its end wakes no rank, so a job that waits for that alone is hung */
    bool (*check)(const FaultSpec *spec, GError **error); /* optional: rules that span keys */
    void (*begin)(Fault *fault, const Hooks *hooks);
    void (*end)(Fault *fault, const Hooks *hooks); /* NULL: it is over at once */
    void (*clear)(Fault *fault);                   /* optional: frees what `state` holds */

    Harm harm;
    bool lasts;                            /* it strikes every call that it can, and not just one */
    unsigned (*needs)(const void *config); /* the traits of the calls that it can strike */
    void (*tamper)(Fault *fault, const WatchedCall *call, Tampering *out);
    void (*observe)(Fault *fault, Tampering *out); /* optional: for the matching calls that it spares */

    /* Adds the specs that it stands for to `out`. */
    bool (*expand)(const FaultSpec *spec, const PartNames *names, gsl_rng *random, GPtrArray *out,
                   GError **error);
};

extern const Param fault_spec_params[];

/* Every model, NULL-terminated. */
const FaultModel *const *fault_models(void);

/* A spec with the defaults of `kind`; NULL, with a suggestion, if there is no such kind. */
FaultSpec *fault_spec_new(const char *kind, GError **error);
void fault_spec_free(FaultSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FaultSpec, fault_spec_free)

/* As param_is_set, but a flag counts only if it is raised or has a default. */
bool fault_key_is_given(const Param *param, const void *config);

/* The key that names a target of this kind. */
const char *fault_target_key(PartKind kind);

/* The kind of target that the spec names. */
PartKind fault_spec_target_kind(const FaultSpec *spec);

/* Checks a filled-in spec against the platform and finds its target; of several, the first. */
bool fault_spec_resolve(const FaultSpec *spec, const PartNames *names, Part *target, GError **error);

/* Checks that one of the FaultSpecs has the `id` that `spec` follows, if it follows any. */
bool fault_spec_check_leader(const FaultSpec *spec, const GPtrArray *specs, GError **error);

/* Whether a valid preset or trace holds a fault that may change what a call delivers. */
bool fault_spec_holds_corruption(const FaultSpec *spec, const PartNames *names);

/* Whether any of the FaultSpecs may change what a call delivers. */
bool faults_corrupt(const GPtrArray *specs);

/* Notes why a fault that has fired changes nothing; returns false. */
bool fault_miss(Fault *fault, const char *format, ...) G_GNUC_PRINTF(2, 3);
