/* A message reaches its receiver late. Later ones between the same two ranks wait behind it. */
#include "fault-models/mpi/message.h"

static const Param params[] = {
    HOP_PARAM,
    {"add", PARAM_TIME, offsetof(MessageFault, delay_s), .required = true, .help = "The delay"},
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = message_tampering(fault, TAMPER_DELAY);
}

const FaultModel fault_message_delay = {
    .name = "message-delay",
    .help = "A message arrives late, and order is kept",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(MessageFault),
    .harm = HARMS_TIME,
    .needs = message_needs,
    .tamper = tamper,
};
