/* Which algorithms ran. */
#pragma once

#include "collectives/schedule.h"

/* Once for each call on a communicator. */
void algorithm_log_note(const Collective *call, const Algorithm *algorithm);

/* Writes the `algorithms` table. */
void algorithm_log_record(void);
