/* MPI_Init fails, as when a port is not active, or hangs, as when an unreachable interface is chosen.
 * Omits: the other ranks pass MPI_Init, and wait in their first call that needs the missing one. */
#include "fault-models/node/table.h"

typedef struct {
    bool hangs;
} StartupFailure;

static const Param params[] = {
    {"hang", PARAM_FLAG, offsetof(StartupFailure, hangs),
     .help = "MPI_Init never returns, instead of aborting the job"},
    {0},
};

static unsigned needs(const void *config G_GNUC_UNUSED)
{
    return IS_INIT;
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = (Tampering){((const StartupFailure *)fault->config)->hangs ? TAMPER_HANG : TAMPER_FAIL};
}

const FaultModel fault_startup_failure = {
    .name = "startup-failure",
    .help = "MPI_Init fails or hangs; for a rank, nth=2 strikes the first restart",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(StartupFailure),
    .needs = needs,
    .tamper = tamper,
};
