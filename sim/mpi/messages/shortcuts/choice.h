/* Which shortcut, if any, a collective may take. */
#pragma once

#include "sim/mpi/messages/shortcuts/convoy.h"

/* The convoy that the execution joins as it starts, or NULL. */
Convoy *shortcut_for(const Execution *execution);
