/* calls.csv: every call that a fault could strike, with the stack that led to it. */
#pragma once

#include "fault-models/tampering.h"

void census_note(const WatchedCall *call);
