/* An adapter stops, while its node runs on. Its connections fail, unless transport.rail_failover moves them.
 */
#include "fault-models/network/impair.h"

const FaultModel fault_hca_failure = {
    .name = "hca-failure",
    .help = "An adapter fails; a node's name alone means its first",
    .targets = TARGET(PART_HCA),
    .begin = take_target_down,
    .end = mend_target,
};
