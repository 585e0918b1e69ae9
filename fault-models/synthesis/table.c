#include "fault-models/synthesis/table.h"

extern const FaultModel fault_preset, fault_trace;

const FaultModel *const fault_collections[] = {&fault_preset, &fault_trace, NULL};
