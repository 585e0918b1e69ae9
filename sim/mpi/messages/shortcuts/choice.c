#include "sim/mpi/messages/shortcuts/choice.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/shortcuts/long_ring.h"
#include "sim/mpi/messages/shortcuts/repeated_ring.h"

enum { SMALLEST_RING = 3, REFERENCES_OF_HANDLE_AND_CALL = 2 };

Convoy *shortcut_for(const Execution *execution)
{
    const Collective *call = &execution->call;
    if (!world.runtime->shortcuts || !execution->algorithm->steady_until || call->size < SMALLEST_RING)
        return NULL;
    const Meeting *meeting = execution->meeting;
    const Comm *comm = execution->request->comm;
    Convoy *convoy = meeting->shared;
    bool is_short = call->size <= SHORTEST_LEAP;
    /* A communicator's short rings have one tenant, which cannot tell two of them apart. */
    bool overlaps = is_short && comm->references > REFERENCES_OF_HANDLE_AND_CALL;
    if (overlaps || execution->tap || meeting->mismatched || meeting->is_lone || call->input.counts ||
        call->output.counts) {
        execution->meeting->takes_no_shortcut = true;
        if (convoy)
            tenant_disturb(convoy->tenant);
    }
    if (meeting->takes_no_shortcut)
        return NULL;
    return convoy ? convoy : is_short ? repeated_ring_new(execution) : long_ring_new(execution);
}
