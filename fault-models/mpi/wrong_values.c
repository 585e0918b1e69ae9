/* A faulty device keeps giving wrong answers, silently (arXiv 2502.12340): some of the floats or
 * doubles in all that the rank sends are off by a factor.
 * Omits: errors in what the rank computes and keeps to itself. */
#include "fault-models/mpi/corruption.h"

#include <gsl/gsl_randist.h>

typedef struct {
    double factor, share;
} WrongValues;

static const Param params[] = {
    {"factor", PARAM_REAL, offsetof(WrongValues, factor), "2", .min = -G_MAXDOUBLE,
     .help = "Multiplies each wrong number"},
    {"share", PARAM_REAL, offsetof(WrongValues, share), "0.01", .min = 1e-9, .max = 1,
     .help = "The chance that a number is wrong"},
    {0},
};

static bool scale(Fault *fault, Numbers numbers)
{
    const WrongValues *config = fault->config;
    bool has_changed = false;
    for (size_t i = 0; (i += gsl_ran_geometric(fault->random, config->share)) <= numbers.count;) {
        double right = numbers_get(numbers, i - 1);
        numbers_set(numbers, i - 1, right * config->factor);
        has_changed |= numbers_get(numbers, i - 1) != right;
    }
    return has_changed;
}

static unsigned needs(const void *config G_GNUC_UNUSED)
{
    return HAS_INPUT | HAS_REALS;
}

static void tamper(Fault *fault G_GNUC_UNUSED, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = (Tampering){TAMPER_INPUT, .corrupt = scale};
}

const FaultModel fault_wrong_values = {
    .name = "wrong-values",
    .help = "A rank keeps computing wrong values, and sends them",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(WrongValues),
    .harm = HARMS_DATA,
    .lasts = true,
    .needs = needs,
    .tamper = tamper,
};
