/* Finds the iterations in a sequence of calls. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The smallest lag at which 95% of the calls repeat, leaving out the start and the end; 0 if there is none.
 */
guint period_length(const uint32_t *signatures, guint count);

/* The index (guint) of the last call of each iteration. */
GArray *period_ends(const uint32_t *signatures, guint count);
