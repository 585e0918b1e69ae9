#include "fault-models/network/table.h"

extern const FaultModel fault_link_down, fault_link_flap, fault_link_degrade, fault_bit_errors,
    fault_packet_loss, fault_latency_spike, fault_latency_jitter, fault_switch_failure, fault_hca_failure,
    fault_partition, fault_sm_loss, fault_black_hole, fault_congestion, fault_slow_receiver;

const FaultModel *const network_faults[] = {
    &fault_link_down,      &fault_link_flap,      &fault_link_degrade,
    &fault_bit_errors,     &fault_packet_loss,    &fault_latency_spike,
    &fault_latency_jitter, &fault_switch_failure, &fault_hca_failure,
    &fault_partition,      &fault_sm_loss,        &fault_black_hole,
    &fault_congestion,     &fault_slow_receiver,  NULL,
};
