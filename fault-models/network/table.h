/* Faults of links, switches, adapters and the subnet manager. */
#pragma once

#include "fault-models/fault.h"

/* NULL-terminated. */
extern const FaultModel *const network_faults[];
