/* With thousands of ranks, whatever an event touches has gone cold since its last turn. Asking for it all at
 * once overlaps the waits. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

/* The bytes from `first` to `end`, counted from `origin`, which need not be valid. */
static inline void prefetch(const void *origin, ptrdiff_t first, ptrdiff_t end)
{
    for (ptrdiff_t offset = first; offset < end; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)origin + offset, 1);
}
