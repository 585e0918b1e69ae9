/* Rabenseifner's allreduce (2004), also called halving-doubling.
 * Needs: a commutative operation.
 * Cost:  2 log2 p alpha + 2n(p - 1)/p beta where p is a power of two; else 3 alpha + 2n beta more. */
#include "collectives/algorithms.h"
#include "collectives/patterns/halving.h"

static int length_on(const Hypercube *cube)
{
    return vector_halving_length(cube) + cube->dimensions + 1;
}

static int length(const Collective *call)
{
    Hypercube cube = hypercube_of(call, EVEN_STAYS);
    return length_on(&cube);
}

static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    Hypercube cube = hypercube_of(call, EVEN_STAYS);
    int last = length_on(&cube) - 1;
    if (index < vector_halving_length(&cube)) {
        vector_halving_round(call, &cube, in_output(0), index, round);
    } else if (index < last && cube.stays) {
        int dimension = last - 1 - index, peer = hypercube_neighbour(&cube, dimension);
        Halves halves = vector_halves(&cube, call->count, dimension);
        round_receive(round, peer, in_output(halves.given.offset), halves.given.count);
        round_send(round, peer, in_output(halves.kept.offset), halves.kept.count);
    } else if (index == last) {
        hypercube_unfold(&cube, call->rank, in_output(0), call->count, round);
    }
    return index <= last;
}

const Algorithm allreduce_rabenseifner = {
    .name = "rabenseifner",
    .alias = "halving-doubling",
    .help = "Reduce-scatter by halving, then allgather by doubling",
    .refusal = refuse_non_commutative,
    .scratch_count = vector_halving_scratch,
    .length = length,
    .round = make_round,
};
