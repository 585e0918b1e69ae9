/* Recursive-doubling allreduce. The lower rank's sum is always the left operand.
 * Needs: nothing.
 * Cost:  floor(log2 p)(alpha + n beta), and 2(alpha + n beta) more unless p is a power of two. */
#include "collectives/algorithms.h"
#include "collectives/patterns/hypercube.h"

typedef struct {
    Place sum, spare;
} Buffers;

static int length_on(const Hypercube *cube)
{
    return cube->stays ? 1 + cube->dimensions + 2 * cube->paired : 2;
}

static int length(const Collective *call)
{
    Hypercube cube = hypercube_of(call, ODD_STAYS);
    return length_on(&cube);
}

/* A reduction overwrites its right operand, so the sum changes buffers wherever this rank is the lower one.
 * It starts where those changes will lead it to the output. */
static Buffers buffers_before(const Hypercube *cube, int dimension)
{
    int changes_left = cube->dimensions - dimension - __builtin_parity((unsigned)cube->corner >> dimension);
    return changes_left % 2 ? (Buffers){in_scratch(0), in_output(0)} : (Buffers){in_output(0), in_scratch(0)};
}

static void exchange(const Collective *call, int peer, Buffers buffers, Round *round)
{
    round_receive(round, peer, buffers.spare, call->count);
    round_send(round, peer, buffers.sum, call->count);
    if (peer < call->rank)
        round_reduce(round, buffers.spare, buffers.sum, call->count);
    else
        round_reduce(round, buffers.sum, buffers.spare, call->count);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    Hypercube cube = hypercube_of(call, ODD_STAYS);
    if (index >= length_on(&cube))
        return false;
    int dimension = index - 1 - cube.paired;
    Buffers buffers = buffers_before(&cube, MAX(dimension, 0));
    if (cube.paired && index == length_on(&cube) - 1) {
        hypercube_unfold(&cube, call->rank, in_output(0), call->count, round);
    } else if (!cube.stays) {
        round_send(round, call->rank ^ 1, in_input(0), call->count);
    } else if (index == 0) {
        round_copy(round, in_input(0), buffers.sum, call->count);
    } else if (dimension < 0) {
        round_receive(round, call->rank ^ 1, buffers.spare, call->count);
        round_reduce(round, buffers.spare, buffers.sum, call->count);
    } else {
        exchange(call, hypercube_neighbour(&cube, dimension), buffers, round);
    }
    return true;
}

const Algorithm allreduce_recursive_doubling = {
    .name = "recursive-doubling",
    .help = "Whole vectors are swapped at doubling distances",
    .scratch_count = scratch_for_vector,
    .length = length,
    .round = make_round,
};
