/* Each selector sets a call's algorithm and tuning fields as its library would. */
#pragma once

#include "collectives/select.h"

enum { KIB = 1024, MIB = 1024 * KIB };

void select_openmpi_4_0(Collective *call);
void select_openmpi_4_1(Collective *call);
void select_openmpi_5(Collective *call);
void select_nccl(const CollectivesConfig *config, Collective *call);

/* Sets the channels, protocol and segment with which NCCL would run the call's algorithm, if it has it. */
void tune_nccl(const CollectivesConfig *config, Collective *call);

/* For the operations that Open MPI leaves to its `basic` component. */
const Algorithm *openmpi_basic(Operation operation);

/* Where one of Open MPI's algorithms hands the call to another, names the one that really runs. */
void openmpi_substitute(Collective *call);
