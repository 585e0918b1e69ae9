/* One bit of a number flips in memory, where no checksum of the network sees it. Bit 0 is the least
 * significant: a float's exponent is bits 23 to 30, and a double's 52 to 62. */
#include "fault-models/mpi/corruption.h"

typedef struct {
    Spot spot;
    int bit;
} BitFlip;

static const Param params[] = {
    SPOT_PARAMS("How many numbers in a row; by default 1"),
    {"bit", PARAM_INT, offsetof(BitFlip, bit), .max = 255,
     .help = "The bit, 0 being the least significant; by default a random one"},
    {0},
};

static bool flip(Fault *fault, Numbers numbers)
{
    const BitFlip *config = fault->config;
    if (!spot_narrow(fault, true, &numbers))
        return false;
    size_t n_bits = numbers.element_bytes * CHAR_BIT;
    size_t bit =
        config->bit == PARAM_UNSET ? gsl_rng_uniform_int(fault->random, n_bits) : (size_t)config->bit;
    if (bit >= n_bits)
        return fault_miss(fault, "there is no bit %zu in a number of %zu bits", bit, n_bits);
    for (size_t i = 0; i < numbers.count; i++)
        ((guint8 *)numbers.bytes)[i * numbers.element_bytes + bit / CHAR_BIT] ^=
            (guint8)(1 << bit % CHAR_BIT);
    return true;
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = spot_tampering(fault, flip);
}

const FaultModel fault_bit_flip = {
    .name = "bit-flip",
    .help = "A bit flips in what a rank sends or receives, or on one hop of a collective",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(BitFlip),
    .check = spot_check,
    .harm = HARMS_DATA,
    .needs = spot_needs,
    .tamper = tamper,
};
