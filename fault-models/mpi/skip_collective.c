/* A rank leaves out a collective, as after a branch that only it takes. Its next collective meets the one
 * that the others are in. */
#include "fault-models/node/table.h"

static unsigned needs(const void *config G_GNUC_UNUSED)
{
    return IS_COLLECTIVE;
}

static void tamper(Fault *fault G_GNUC_UNUSED, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = (Tampering){TAMPER_SKIP};
}

const FaultModel fault_skip_collective = {
    .name = "skip-collective",
    .help = "A collective returns at once on one rank, having done nothing",
    .targets = RANK_OR_NODE,
    .harm = HARMS_DELIVERY,
    .needs = needs,
    .tamper = tamper,
};
