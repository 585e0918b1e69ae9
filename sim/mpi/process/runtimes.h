/* The variables that the C, C++ and OpenMP libraries keep for a process. */
#pragma once

#include "sim/mpi/process/image.h"

/* Before the program is loaded. */
void runtimes_setup(void);

/* Gives each rank its own copy of those that `image` uses. */
void runtimes_privatise(const Image *image);
