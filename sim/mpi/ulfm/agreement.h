/* An agreement among the members of a communicator that survive. It works on a revoked one too. */
#pragma once

#include "sim/mpi/messages/request.h"

/* Each makes a request that has not started. The result is written when it is collected. */

/* `flag` becomes the bitwise AND of the survivors' flags. The request ends with MPI_ERR_PROC_FAILED, for all
 * of them, if one had not acknowledged a failure. */
Request *agreement_on_flag(Comm *comm, int *flag);

/* `survivors` becomes a communicator without the members that have failed. */
Request *agreement_on_survivors(Comm *comm, MPI_Comm *survivors);
