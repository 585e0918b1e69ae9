/* Rabenseifner's reduction (2004).
 * Needs: a commutative operation.
 * Cost:  2 log2 p alpha + 2n(p - 1)/p beta where p is a power of two; else up to 3 alpha + 2n beta more. */
#include "collectives/algorithms.h"
#include "collectives/patterns/halving.h"

static int length(const Collective *call)
{
    Hypercube cube = hypercube_of(call, EVEN_STAYS);
    return vector_halving_length(&cube) + cube.dimensions + 1;
}

static size_t scratch_count(const Collective *call)
{
    return vector_halving_scratch(call) + (call->rank == call->root ? 0 : call->count);
}

static void gather(const Collective *call, const Hypercube *cube, Place work, int dimension, Round *round)
{
    int apart = (cube->corner ^ hypercube_corner(cube, call->root)) >> dimension;
    int peer = hypercube_neighbour(cube, dimension);
    Halves halves = vector_halves(cube, call->count, dimension);
    if (apart == 0)
        round_receive(round, peer, place_after(work, halves.given.offset), halves.given.count);
    else if (apart == 1)
        round_send(round, peer, place_after(work, halves.kept.offset), halves.kept.count);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    Hypercube cube = hypercube_of(call, EVEN_STAYS);
    Place work = call->rank == call->root ? in_output(0) : in_scratch(vector_halving_scratch(call));
    int last = length(call) - 1;
    if (index < vector_halving_length(&cube))
        vector_halving_round(call, &cube, work, index, round);
    else if (index < last && cube.stays)
        gather(call, &cube, work, last - 1 - index, round);
    else if (index == last && (call->rank | 1) == call->root)
        hypercube_unfold(&cube, call->rank, work, call->count, round);
    return index <= last;
}

const Algorithm reduce_rabenseifner = {
    .name = "rabenseifner",
    .help = "Reduce-scatter by halving, then a gather by doubling",
    .refusal = refuse_non_commutative,
    .scratch_count = scratch_count,
    .length = length,
    .round = make_round,
};
