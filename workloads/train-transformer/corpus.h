/* The training text, as bytes in whatever encoding it has. */
#pragma once

#include "../common/samples.h"

/* Collective: rank 0 reads the file and draws `count` runs of `context` + 1 bytes from it, as records to be
 * dealt: the label of each is its last byte. */
bool corpus_draw(const Job *job, const char *path, int seed, int count, int context, Samples *sequences);
