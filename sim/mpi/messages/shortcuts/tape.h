/* What the tapes of a collective share. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MOST_ENTRIES_A_RANK = 1024, MOST_ENTRIES = 1 << 23 };

static inline bool tape_has_room(const GArray *tape, int n_ranks)
{
    return tape->len < MIN((size_t)MOST_ENTRIES_A_RANK * n_ranks, MOST_ENTRIES);
}
