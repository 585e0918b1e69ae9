/* Where the bytes of a datatype lie. Messages carry them packed. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    MPI_Datatype handle;
    size_t size_bytes;
    ptrdiff_t extent_bytes;
    bool committed;
} Datatype;

/* NULL for a null or unknown handle. */
Datatype *datatype_of(MPI_Datatype handle);

/* A pending operation holds its type, which the program may free meanwhile. */
Datatype *datatype_ref(Datatype *type);
void datatype_unref(Datatype *type);

/* The address of item `index` of a buffer, which may be MPI_BOTTOM. The functions below take either. */
void *datatype_item(const Datatype *type, const void *buffer, ptrdiff_t index);

/* Whether `count` items are one run of bytes in packed order, and if so where it starts. */
bool datatype_is_run(const Datatype *type, const void *buffer, size_t count, void **start);

void datatype_pack(const Datatype *type, const void *buffer, size_t count, void *packed);

/* `size_bytes` may end inside an item. */
void datatype_unpack(const Datatype *type, const void *packed, size_t size_bytes, void *buffer);
