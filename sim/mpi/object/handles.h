/* Small numbers that stand for objects, so that a stale or corrupted handle is an error and not a wild
 * pointer. The same numbers serve as Fortran handles. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Zeroed, it is empty. Number 0 is never given out. */
typedef struct {
    void **objects;
    size_t length, capacity;
    GQueue vacant;
} Handles;

uintptr_t handles_add(Handles *handles, void *object);
void handles_remove(Handles *handles, uintptr_t number);

/* NULL for a number that stands for nothing. */
static inline void *handles_get(const Handles *handles, uintptr_t number)
{
    return number - 1 < handles->length ? handles->objects[number - 1] : NULL;
}
