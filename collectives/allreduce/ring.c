/* Ring allreduce (Patarasuk and Yuan, 2009). With channels, one ring runs on each rail. With a segment size,
 * the reduce-scatter half goes round once for each segment of a block.
 * Needs: a commutative operation.
 * Cost:  2(p - 1) alpha + 2n(p - 1)/p beta.
 * Omits: pipelining within a block. */
#include "collectives/patterns/ring.h"
#include "collectives/algorithms.h"

static int laps(const Collective *call)
{
    if (!call->segment_bytes || call->segment_bytes >= call->count * call->element_bytes || call->channels)
        return 1;
    size_t lap_count = call->size * MAX(call->segment_bytes / MAX(call->element_bytes, 1), 1);
    size_t nearest = (call->count + (lap_count - 1) / 2) / lap_count;
    return (int)MAX(nearest, 1);
}

static int length(const Collective *call)
{
    return 1 + (laps(call) + 1) * (call->size - 1);
}

static Ring reducing_ring(const Collective *call, int lane, int lap, int n_laps)
{
    Ring ring = ring_of(call, lane, call->input);
    ring.home = wrap(ring.position + 1, call->size);
    ring.slice += lap;
    ring.n_slices *= n_laps;
    return ring;
}

static size_t scratch_count(const Collective *call)
{
    Ring ring = reducing_ring(call, 0, 0, laps(call));
    return ring_reduce_scratch(&ring);
}

static bool make_round(const Collective *call, int lane, int index, Round *round)
{
    /* Open MPI first copies the input to the output and works there; NCCL reads the input as it goes. */
    Buffer own = call->channels && call->size > 1 ? BUFFER_INPUT : BUFFER_OUTPUT;
    if (index == 0) {
        round_copy(round, in_input(0), (Place){own, 0}, call->count);
        return true;
    }
    int n_laps = laps(call), n_steps = call->size - 1, step = index - 1;
    if (step < n_laps * n_steps) {
        Ring ring = reducing_ring(call, lane, step / n_steps, n_laps);
        ring_reduce_step(&ring, step % n_steps, own, in_output(ring_piece(&ring, 0).offset), round);
    } else if (step < (n_laps + 1) * n_steps) {
        Ring ring = reducing_ring(call, lane, 0, 1);
        ring_gather_step(&ring, step - n_laps * n_steps, round);
    } else {
        return false;
    }
    return true;
}

/* The last step of a reducing lap stores the result, so it differs from the others. */
static int steady_until(const Collective *call, int lane G_GNUC_UNUSED, int index)
{
    if (index == 0 || index >= length(call))
        return index;
    int n_steps = call->size - 1, lap = (index - 1) / n_steps;
    return (lap + 1) * n_steps + (lap == laps(call));
}

const Algorithm allreduce_ring = {
    .name = "ring",
    .help = "Reduce-scatter and allgather round a ring; one ring a rail under NCCL",
    .refusal = refuse_non_commutative,
    .lanes = channel_lanes,
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
    .steady_until = steady_until,
};
