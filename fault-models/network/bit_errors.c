/* Bits flip on the wire. The CRC drops their packet and go-back-N sends it again, so data is never corrupted.
 * Omits: bursts, and link-level retransmission. */
#include "fault-models/network/impair.h"

typedef struct {
    double rate;
} BitErrors;

static const Param params[] = {
    {"ber", PARAM_REAL, offsetof(BitErrors, rate), .required = true, .max = 0.01,
     .help = "The bit error rate after error correction, such as 1e-9"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const BitErrors *config = fault->config;
    impair_target(fault, hooks, (Impairment){.bit_error_rate = config->rate});
}

const FaultModel fault_bit_errors = {
    .name = "bit-errors",
    .help = "A link damages packets, which are dropped and sent again",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(BitErrors),
    .begin = begin,
    .end = mend_target,
};
