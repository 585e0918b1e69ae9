/* SMPI loads a copy of the program for each rank. This gives that copy its own copies of the program's shared
 * libraries too, by renaming the libraries that each asks for. */
#pragma once

#include "sim/mpi/process/image.h"

/* Whether `image`, which may be NULL, is such a copy. */
bool loader_is_private(const Image *image);
