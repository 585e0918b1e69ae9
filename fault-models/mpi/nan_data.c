/* Floats or doubles turn into NaN, as after an overflow or a faulty kernel. */
#include "fault-models/mpi/corruption.h"

#include <math.h>

static const Param params[] = {SPOT_PARAMS("How many numbers in a row; by default 1"), {0}};

static bool poison(Fault *fault, Numbers numbers)
{
    if (!numbers.is_real)
        return fault_miss(fault, "the data is neither floats nor doubles");
    if (!spot_narrow(fault, true, &numbers))
        return false;
    for (size_t i = 0; i < numbers.count; i++)
        numbers_set(numbers, i, NAN);
    return true;
}

static unsigned needs(const void *config)
{
    return spot_needs(config) | HAS_REALS;
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = spot_tampering(fault, poison);
}

const FaultModel fault_nan_data = {
    .name = "nan-data",
    .help = "Numbers that a rank sends or receives turn into NaN",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(Spot),
    .check = spot_check,
    .harm = HARMS_DATA,
    .needs = needs,
    .tamper = tamper,
};
