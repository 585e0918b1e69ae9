/* Each broken leap costs time and a little accuracy, so a call that is often disturbed soon stops trying. */
#pragma once

#include <stdbool.h>

enum { MOST_SETBACKS = 12 };

typedef struct {
    int n_setbacks, calls_to_pass;
} Backoff;

static inline void backoff_lengthen(Backoff *backoff)
{
    backoff->n_setbacks += backoff->n_setbacks < MOST_SETBACKS;
    backoff->calls_to_pass = (1 << 2 * backoff->n_setbacks) - 4;
}

/* True if this call is to run message by message. */
static inline bool backoff_passes(Backoff *backoff)
{
    bool passes = backoff->calls_to_pass > 0;
    backoff->calls_to_pass -= passes;
    return passes;
}
