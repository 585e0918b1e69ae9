/* Open MPI's segmented ring allreduce: the ring, with a default segment size.
 * Needs: a commutative operation.
 * Cost:  (s + 1)(p - 1) alpha + 2n(p - 1)/p beta for s segments a block. */
#include "collectives/algorithms.h"
#include "collectives/patterns/steps.h"

static Collective segmented(const Collective *call)
{
    Collective ring = *call;
    ring.segment_bytes = call->segment_bytes ? call->segment_bytes : 1 << 20;
    ring.channels = 0;
    return ring;
}

static int length(const Collective *call)
{
    Collective ring = segmented(call);
    return allreduce_ring.length(&ring);
}

static size_t scratch_count(const Collective *call)
{
    Collective ring = segmented(call);
    return allreduce_ring.scratch_count(&ring);
}

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    Collective ring = segmented(call);
    return allreduce_ring.round(&ring, lane, index, round);
}

static int steady_until(const Collective *call, int lane, int index)
{
    Collective ring = segmented(call);
    return allreduce_ring.steady_until(&ring, lane, index);
}

const Algorithm allreduce_segmented_ring = {
    .name = "segmented-ring",
    .help = "A ring that reduces 1 MiB at a time",
    .refusal = refuse_non_commutative,
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
    .steady_until = steady_until,
};
