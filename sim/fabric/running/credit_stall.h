/* A lossless link that cannot get rid of its packets stops the links before it, and with them every flow that
 * they carry. So each link that feeds a stalled one gives all its flows no more than the stalled flows get,
 * and stalls its own feeders in turn. */
#pragma once

#include "sim/fabric/running/state.h"

void credit_stall_init(Fabric *fabric);
void credit_stall_clear(Fabric *fabric);

/* Flows or faults have changed: works the stalls out again, within this instant. */
void credit_stall_review(Fabric *fabric);
