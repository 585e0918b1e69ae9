/* A message is lost and never sent again. An eager send succeeds; a rendezvous waits for ever. */
#include "fault-models/mpi/message.h"

static const Param params[] = {
    HOP_PARAM,
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = message_tampering(fault, TAMPER_DROP);
}

const FaultModel fault_message_drop = {
    .name = "message-drop",
    .help = "A message is lost",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(MessageFault),
    .harm = HARMS_DELIVERY,
    .needs = message_needs,
    .tamper = tamper,
};
