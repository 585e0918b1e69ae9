#include "fault-models/node/table.h"

extern const FaultModel fault_node_crash, fault_rank_crash, fault_rank_freeze, fault_straggler,
    fault_system_noise;

const FaultModel *const node_faults[] = {&fault_node_crash, &fault_rank_crash,   &fault_rank_freeze,
                                         &fault_straggler,  &fault_system_noise, NULL};
