/* Carries out what faults ask to be done to a request's data and messages. */
#pragma once

#include "fault-models/fault.h"
#include "sim/mpi/messages/interceptor.h"

/* NULL if `tamperings` is, or if it holds nothing of the sort. `type` is that of the call's data. */
Tap *strikes_tap_new(GArray *tamperings, const Datatype *type);

/* `type` may be NULL, for plain bytes. */
Numbers strikes_numbers(const Datatype *type, void *bytes, size_t size_bytes);

/* The tampering has been carried out. */
void strikes_count(const Tampering *tampering);

void strikes_record(void);
