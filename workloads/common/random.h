/* Random numbers without state: each is a function of a key and an index, so a resumed run, or one on another
 * number of ranks, draws the same ones. */
#pragma once

#include <stdint.h>

typedef enum {
    PURPOSE_WEIGHTS,
    PURPOSE_JITTER,
    PURPOSE_SAMPLING,
    PURPOSE_ARRIVALS,
    PURPOSE_LENGTHS,
} RandomPurpose;

/* Output `index` of the SplitMix64 generator (Steele, Lea and Flood, 2014) started at `key`. Serves as the
 * key of a further sequence too. */
static inline uint64_t random_bits(uint64_t key, uint64_t index)
{
    uint64_t z = key + (index + 1) * 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

static inline uint64_t random_key(int seed, RandomPurpose purpose)
{
    return random_bits((uint64_t)seed, purpose);
}

/* Strictly between 0 and 1. */
static inline double random_uniform(uint64_t key, uint64_t index)
{
    return ((double)(int64_t)(random_bits(key, index) >> 12) + 0.5) * 0x1p-52;
}

/* Between -1 and 1. */
static inline double random_signed(uint64_t key, uint64_t index)
{
    return 2 * random_uniform(key, index) - 1;
}
