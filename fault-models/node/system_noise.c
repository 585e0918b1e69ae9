/* The operating system takes the processor away for short detours.
 * They arrive as a Poisson process in each rank's compute time, and are paid at its next send, receive or
 * collective.
 * Omits: detours while the rank is inside MPI, and detours that are synchronised across nodes. */
#include "fault-models/node/table.h"

#include <gsl/gsl_randist.h>

typedef struct {
    double detour_s, interval_s;
} SystemNoise;

static const Param params[] = {
    {"detour", PARAM_TIME, offsetof(SystemNoise, detour_s), .required = true,
     .help = "The length of a detour"},
    {"interval", PARAM_TIME, offsetof(SystemNoise, interval_s), .required = true, .min = 1e-6,
     .help = "The mean compute time between a rank's detours"},
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call, Tampering *out)
{
    const SystemNoise *noise = fault->config;
    double n_expected = call->compute_s / noise->interval_s;
    double n_detours = n_expected < 1e9 ? gsl_ran_poisson(fault->random, n_expected) : n_expected;
    if (n_detours > 0)
        *out = (Tampering){TAMPER_PAUSE, .delay_s = n_detours * noise->detour_s};
}

static unsigned needs(const void *config G_GNUC_UNUSED)
{
    return IS_ENTERED;
}

const FaultModel fault_system_noise = {
    .name = "system-noise",
    .help = "Compute is interrupted at random; with no target, on every rank",
    .targets = RANK_OR_NODE | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(SystemNoise),
    .lasts = true,
    .needs = needs,
    .tamper = tamper,
};
