/* Holds up, loses or repeats messages between their arrival and their matching. */
#pragma once

#include "fault-models/tampering.h"
#include "sim/mpi/messages/mail.h"

/* As mail_send. `fate` is TAMPER_DELAY, TAMPER_REORDER, TAMPER_DROP or TAMPER_DUPLICATE. */
void gate_send(Post *post, TamperKind fate, double delay_s);
