/* A program's buffer as one run of packed bytes. */
#pragma once

#include "sim/mpi/datatype/datatype.h"

typedef struct {
    Datatype *type;
    void *buffer;
    size_t count;
    void *bytes; /* the buffer itself, a packed copy, or NULL if it is timed but not touched */
    bool is_copy;
} Payload;

/* Checks the three arguments as MPI does, and holds the type until payload_clear. */
int payload_init(Payload *payload, const void *buffer, long long count, MPI_Datatype type);
void payload_clear(Payload *payload);

static inline size_t payload_size_bytes(const Payload *payload)
{
    return payload->type ? payload->count * payload->type->size_bytes : 0;
}

/* Sets `bytes`. With `apart`, they are a copy even if the buffer would serve. */
void payload_open(Payload *payload, bool apart);

/* From the buffer to `bytes`, and back, if they differ. */
void payload_read(const Payload *payload);
void payload_write(const Payload *payload, size_t size_bytes);
