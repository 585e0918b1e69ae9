/* Gathers and scatters in which the root deals with every rank itself. Empty listed blocks are not sent. */
#pragma once

#include "collectives/patterns/partition.h"

/* The root's rounds each serve `batch` ranks; every other rank has one round. */
int star_length(const Collective *call, int batch);
bool star_gather_round(const Collective *call, int batch, int index, Round *round);
bool star_scatter_round(const Collective *call, int batch, int index, Round *round);

/* With one rank a round. */
int star_serial_length(const Collective *call);
