/* What `faultline platform show` and `routes` print. */
#pragma once

#include "sim/fabric/platform.h"

#include <jansson.h>

/* The caller owns each result. */
json_t *summary_counts(const Platform *platform);

/* The counts and a drawing, level by level. */
void summary_draw(const Platform *platform, GString *out);

/* The healthy route between two adapters: `from`, `to`, `arrives`, `switches`, the `ports` by which it leaves
 * them, `links`, `latency_s` and `bytes_per_s`. */
json_t *summary_route(const Platform *platform, int from, int to);
