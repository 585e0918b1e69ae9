/* Faults in force, and the state in which they leave each link. */
#pragma once

#include "sim/fabric/running/state.h"

/* The hooks of FabricHooks; `self` is the fabric. */
void strikes_impair(void *self, Cause *cause, Part part, const Impairment *impairment);
void strikes_mend(void *self, Cause *cause);

/* For a GPtrArray. */
void strike_free(void *data);

/* Notes that a link which is not active has lost the packets of `count` transfers. */
void strikes_count_losses(Fabric *fabric, int channel, int count);
