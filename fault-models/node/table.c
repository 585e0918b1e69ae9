#include "fault-models/node/table.h"

const FaultModel *const node_faults[] = {&fault_node_crash, NULL};
