/* A switch loses power or reboots: all its links go down at once, and train again when it is back. */
#include "fault-models/network/impair.h"

const FaultModel fault_switch_failure = {
    .name = "switch-failure",
    .help = "A switch fails, with all its links",
    .targets = TARGET(PART_SWITCH),
    .begin = take_target_down,
    .end = mend_target,
};
