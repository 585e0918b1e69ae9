/* Packets are dropped independently of each other and of their size. A loss costs a round trip of go-back-N,
 * or a timeout if it is the last packet of a message. */
#include "fault-models/network/impair.h"

typedef struct {
    double rate;
} PacketLoss;

static const Param params[] = {
    {"rate", PARAM_REAL, offsetof(PacketLoss, rate), .required = true, .max = 1,
     .help = "The chance that a packet is lost"},
    {0},
};

static void begin(Fault *fault, const Hooks *hooks)
{
    const PacketLoss *config = fault->config;
    impair_target(fault, hooks, (Impairment){.packet_loss = config->rate});
}

const FaultModel fault_packet_loss = {
    .name = "packet-loss",
    .help = "A link drops a share of its packets, which are sent again",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(PacketLoss),
    .begin = begin,
    .end = mend_target,
};
