/* A message is held until the next one between the same two ranks has overtaken it. */
#include "fault-models/mpi/message.h"

static const Param params[] = {
    HOP_PARAM,
    {"within", PARAM_TIME, offsetof(MessageFault, delay_s), "1s",
     .help = "If no other comes in this time, it is merely late"},
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = message_tampering(fault, TAMPER_REORDER);
}

const FaultModel fault_message_reorder = {
    .name = "message-reorder",
    .help = "A message is overtaken by the next",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(MessageFault),
    .harm = HARMS_DELIVERY,
    .needs = message_needs,
    .tamper = tamper,
};
