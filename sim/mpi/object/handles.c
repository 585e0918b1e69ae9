#include "sim/mpi/object/handles.h"

uintptr_t handles_add(Handles *handles, void *object)
{
    uintptr_t number = (uintptr_t)g_queue_pop_head(&handles->vacant);
    if (number == 0) {
        if (handles->length == handles->capacity) {
            handles->capacity = MAX(64, 2 * handles->capacity);
            handles->objects = g_renew(void *, handles->objects, handles->capacity);
        }
        number = ++handles->length;
    }
    handles->objects[number - 1] = object;
    return number;
}

void handles_remove(Handles *handles, uintptr_t number)
{
    handles->objects[number - 1] = NULL;
    g_queue_push_tail(&handles->vacant, (void *)number);
}
