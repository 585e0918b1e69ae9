/* Runs one attempt of a scenario and tells the supervisor of it in records. */
#pragma once

#include "sim/mpi/core/program.h"

/* Returns only if its arguments are wrong. */
EXPORTED int faultline_engine_main(int argc, char **argv);
