/* A message arrives twice, so each later receive that it fits gets the message before its own. */
#include "fault-models/mpi/message.h"

static const Param params[] = {
    HOP_PARAM,
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = message_tampering(fault, TAMPER_DUPLICATE);
}

const FaultModel fault_message_duplicate = {
    .name = "message-duplicate",
    .help = "A message arrives twice",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(MessageFault),
    .harm = HARMS_DELIVERY,
    .needs = message_needs,
    .tamper = tamper,
};
