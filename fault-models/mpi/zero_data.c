/* Data reads as zeros, as from a page that was never filled. */
#include "fault-models/mpi/corruption.h"

static const Param params[] = {SPOT_PARAMS("How many numbers in a row; by default all"), {0}};

static bool erase(Fault *fault, Numbers numbers)
{
    if (!spot_narrow(fault, false, &numbers))
        return false;
    g_autofree void *zeros = g_malloc0_n(numbers.count, numbers.element_bytes);
    return numbers_overwrite(fault, numbers, zeros);
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = spot_tampering(fault, erase);
}

const FaultModel fault_zero_data = {
    .name = "zero-data",
    .help = "What a rank sends or receives turns into zeros",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(Spot),
    .check = spot_check,
    .harm = HARMS_DATA,
    .needs = spot_needs,
    .tamper = tamper,
};
