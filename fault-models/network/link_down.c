/* A cable is pulled or fails. Packets on it are lost until the subnet manager has rerouted or it is back. */
#include "fault-models/network/impair.h"

const FaultModel fault_link_down = {
    .name = "link-down",
    .help = "A link, or every link of a node, goes down",
    .targets = TARGET(PART_LINK) | TARGET(PART_NODE),
    .begin = take_target_down,
    .end = mend_target,
};
