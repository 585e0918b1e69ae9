#include "fault-models/mpi/table.h"

extern const FaultModel fault_bit_flip, fault_nan_data, fault_zero_data, fault_stale_data, fault_wrong_values,
    fault_bad_argument, fault_message_delay, fault_message_drop, fault_message_duplicate,
    fault_message_reorder, fault_message_truncate, fault_skip_collective, fault_error_return,
    fault_startup_failure;

const FaultModel *const mpi_faults[] = {
    &fault_bit_flip,        &fault_nan_data,         &fault_zero_data,
    &fault_stale_data,      &fault_wrong_values,     &fault_bad_argument,
    &fault_message_delay,   &fault_message_drop,     &fault_message_duplicate,
    &fault_message_reorder, &fault_message_truncate, &fault_skip_collective,
    &fault_error_return,    &fault_startup_failure,  NULL,
};
