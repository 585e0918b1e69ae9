/* Reduce-scatter by halving: in each dimension of a hypercube, neighbours swap halves of what they still
 * hold, and each reduces the half that it keeps. */
#pragma once

#include "collectives/patterns/hypercube.h"

typedef struct {
    Span kept, given;
} Halves;

/* Rabenseifner's form: the vector is cut in the middle, and the nearest neighbour comes first. */
Halves vector_halves(const Hypercube *cube, size_t count, int dimension);
int vector_halving_length(const Hypercube *cube);
size_t vector_halving_scratch(const Collective *call);

/* Copies the input to `work` and reduces there. Uses the start of the scratch buffer. */
void vector_halving_round(const Collective *call, const Hypercube *cube, Place work, int index, Round *round);

/* The form for reduce-scatter itself: the vector is cut between blocks, which end at their ranks. */
typedef enum { FARTHEST_FIRST, NEAREST_FIRST } HalvingOrder;

size_t block_halving_scratch(const Collective *call);
bool block_halving_round(const Collective *call, HalvingOrder order, int index, Round *round);
