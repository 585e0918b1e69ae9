#pragma once

#include "fault-models/fault.h"

extern const FaultModel fault_node_crash;

/* NULL-terminated. */
extern const FaultModel *const node_faults[];
