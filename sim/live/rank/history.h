/* What is kept of a rank's collectives: the last result of each shape, for the verdict, and rank 0's
 * sequence, for a program that prints no steps. */
#pragma once

#include "fault-models/tampering.h"

/* `result` is NULL if it cannot be read now. */
void history_note(CallKind kind, size_t size_bytes, const void *result, size_t result_bytes);

void history_record(void);
