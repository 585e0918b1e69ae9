/* Independent random streams, so that adding one use of chance leaves the others unchanged. */
#pragma once

#include <gsl/gsl_rng.h>
#include <stdint.h>

/* The caller frees it with gsl_rng_free. */
gsl_rng *random_stream_new(int seed, const char *purpose, uint64_t index);
