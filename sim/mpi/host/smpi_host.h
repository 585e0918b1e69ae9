/* Has SMPI load a copy of the program for each rank and give each an actor to run in. */
#pragma once

#include "sim/mpi/core/profile.h"
#include "sim/mpi/process/process.h"

/* `profile` is NULL with declared compute. Returns only with an error: the attempt's end exits the process.
 */
void smpi_host_run(const ProcessSetup *setup, char *const *arguments, Profile *profile, GError **error);
