/* Kinds that stand for many faults of other kinds. */
#pragma once

#include "fault-models/fault.h"

/* NULL-terminated. */
extern const FaultModel *const fault_collections[];
