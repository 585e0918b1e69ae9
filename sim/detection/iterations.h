/* Finds the ends of iterations in a stream of calls, as they come. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it has seen nothing. */
typedef struct {
    GArray *signatures;
    guint next_review; /* the count of calls at which the period is sought again */
    guint period;      /* calls in an iteration; 0 while unknown */
    guint pattern;     /* where one iteration's calls stand in `signatures` */
    guint n_matched;   /* of the iteration under way */
    guint n_since_end;
    guint64 n_calls, n_ends; /* since the pattern was adopted */
} Iterations;

/* Whether this call ends an iteration. Calls that are alike have the same signature. */
bool iterations_note(Iterations *iterations, uint32_t signature);
void iterations_clear(Iterations *iterations);
