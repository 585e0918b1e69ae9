#include "sim/base/random.h"

#include <glib.h>

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014): neighbouring inputs give unrelated seeds. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

gsl_rng *random_stream_new(int seed, const char *purpose, uint64_t index)
{
    gsl_rng *stream = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(stream, scramble(scramble(scramble((uint64_t)seed) + g_str_hash(purpose)) + index) >> 32);
    return stream;
}
