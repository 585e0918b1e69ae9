/* One bit flips in one argument of a call, as FastFIT injects it (Feng et al., 2015). A handle counts as its
 * number among the handles of its kind, and an address as its distance from the start of its allocation, so
 * that the outcome is the same in every run. */
#include "fault-models/node/table.h"

enum { ARGUMENT_BITS = 32 };

typedef struct {
    int argument;
    int bit;
} BadArgument;

static const Param params[] = {
    {"argument", PARAM_CHOICE, offsetof(BadArgument, argument), .required = true, .choices = argument_names,
     .help = "Where a call has two of them, that of the sending side"},
    {"bit", PARAM_INT, offsetof(BadArgument, bit), .max = ARGUMENT_BITS - 1,
     .help = "The bit, 0 being the least significant; by default a random one"},
    {0},
};

static unsigned needs(const void *config)
{
    return HAS_ARGUMENT(((const BadArgument *)config)->argument);
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    const BadArgument *config = fault->config;
    int bit =
        config->bit == PARAM_UNSET ? (int)gsl_rng_uniform_int(fault->random, ARGUMENT_BITS) : config->bit;
    *out = (Tampering){TAMPER_ARGUMENT, .argument = config->argument, .bit = bit};
}

const FaultModel fault_bad_argument = {
    .name = "bad-argument",
    .help = "A bit flips in an argument of a call",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(BadArgument),
    .harm = HARMS_DATA,
    .needs = needs,
    .tamper = tamper,
};
