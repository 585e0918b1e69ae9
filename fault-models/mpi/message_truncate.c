/* A message loses its end. The receive succeeds with a smaller count, and the rest of its buffer is
 * unchanged. */
#include "fault-models/mpi/message.h"

static const Param params[] = {
    HOP_PARAM,
    {"keep", PARAM_REAL, offsetof(MessageFault, kept_share), "0.5", .max = 1,
     .help = "The share of its numbers that arrives"},
    {0},
};

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = message_tampering(fault, TAMPER_TRUNCATE);
}

const FaultModel fault_message_truncate = {
    .name = "message-truncate",
    .help = "A message loses its end",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(MessageFault),
    .harm = HARMS_DATA,
    .needs = message_needs,
    .tamper = tamper,
};
