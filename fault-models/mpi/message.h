/* What the faults that strike a whole message share. They model a faulty MPI library or driver: InfiniBand's
 * reliable connections never lose, repeat or reorder a message. */
#pragma once

#include "fault-models/node/table.h"

/* Each model uses the fields that its table names. */
typedef struct {
    int hop;
    double delay_s;
    double kept_share;
} MessageFault;

// clang-format off
#define HOP_PARAM                                                      \
    {"hop", PARAM_INT, offsetof(MessageFault, hop), "1", .min = 1,     \
     .help = "Which of the messages that the rank sends inside the call"}
// clang-format on

static inline unsigned message_needs(const void *config G_GNUC_UNUSED)
{
    return MAY_SEND;
}

static inline Tampering message_tampering(const Fault *fault, TamperKind kind)
{
    const MessageFault *config = fault->config;
    return (Tampering){kind, .delay_s = config->delay_s, .hop = config->hop,
                       .kept_share = config->kept_share};
}
