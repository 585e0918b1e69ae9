/* Exchanges among a power of two of corners. Where there are more ranks, the first ones pair up, and one of
 * each pair stands at the corner for both. */
#pragma once

#include "collectives/patterns/partition.h"

typedef enum { EVEN_STAYS, ODD_STAYS } Stayer;

typedef struct {
    int dimensions;
    int n_pairs;
    Stayer stayer;
    int corner; /* this rank's, or its pair's */
    bool paired, stays;
} Hypercube;

static inline int hypercube_corner(const Hypercube *cube, int rank)
{
    return rank < 2 * cube->n_pairs ? rank / 2 : rank - cube->n_pairs;
}

static inline int hypercube_first_rank(const Hypercube *cube, int corner)
{
    return corner + MIN(corner, cube->n_pairs);
}

static inline int hypercube_rank(const Hypercube *cube, int corner)
{
    return hypercube_first_rank(cube, corner) + (corner < cube->n_pairs && cube->stayer == ODD_STAYS);
}

static inline int hypercube_neighbour(const Hypercube *cube, int dimension)
{
    return hypercube_rank(cube, cube->corner ^ (1 << dimension));
}

static inline Hypercube hypercube_of(const Collective *call, Stayer stayer)
{
    int dimensions = floor_log2(call->size);
    Hypercube cube = {.dimensions = dimensions, .n_pairs = call->size - (1 << dimensions), .stayer = stayer};
    cube.corner = hypercube_corner(&cube, call->rank);
    cube.paired = cube.corner < cube.n_pairs;
    cube.stays = hypercube_rank(&cube, cube.corner) == call->rank;
    return cube;
}

/* The rank of a pair that stays hands it `count` elements, from `from` to the other's output. */
static inline void hypercube_unfold(const Hypercube *cube, int rank, Place from, size_t count, Round *round)
{
    if (cube->paired && cube->stays)
        round_send(round, rank ^ 1, from, count);
    else if (cube->paired)
        round_receive(round, rank ^ 1, in_output(0), count);
}
