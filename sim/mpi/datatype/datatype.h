/* Where the bytes of a datatype lie. Messages carry them packed. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Datatype Datatype;

/* How a predefined type is reduced. */
typedef enum {
    NUMBER_NONE,
    NUMBER_INT8,
    NUMBER_INT16,
    NUMBER_INT32,
    NUMBER_INT64,
    NUMBER_UINT8,
    NUMBER_UINT16,
    NUMBER_UINT32,
    NUMBER_UINT64,
    NUMBER_FLOAT,
    NUMBER_DOUBLE,
    NUMBER_LONG_DOUBLE,
    NUMBER_FLOAT_COMPLEX,
    NUMBER_DOUBLE_COMPLEX,
    NUMBER_LONG_DOUBLE_COMPLEX,
    NUMBER_SHORT_INT,
    NUMBER_2INT,
    NUMBER_LONG_INT,
    NUMBER_FLOAT_INT,
    NUMBER_DOUBLE_INT,
    NUMBER_LONG_DOUBLE_INT,
    NUMBER_2LONG,
    NUMBER_2FLOAT,
    NUMBER_2DOUBLE,
    NUMBER_KINDS,
} NumberKind;

/* `n_blocks` blocks, `stride_bytes` apart, of `block_items` items each. */
typedef struct {
    Datatype *type;
    ptrdiff_t offset_bytes;
    size_t block_items;
    size_t n_blocks;
    ptrdiff_t stride_bytes;
    size_t packed_end_bytes; /* filled in by datatype_new */
} Piece;

/* The arguments of the constructor, for MPI_Type_get_contents. */
typedef struct {
    int combiner;
    int n_integers, n_addresses, n_types;
    int *integers;
    MPI_Aint *addresses;
    Datatype **types;
} Recipe;

struct Datatype {
    MPI_Datatype handle;
    size_t size_bytes;
    ptrdiff_t extent_bytes;
    bool committed;
    bool dense;                    /* one item is one run of bytes in packed order */
    bool explicit_lb, explicit_ub; /* set by a marker or by resizing, and inherited */
    ptrdiff_t lb_bytes, true_lb_bytes, true_extent_bytes;
    size_t alignment_bytes;
    size_t n_elements;
    Datatype *made_of; /* the one predefined type in it; NULL if there are several or none */
    Piece *pieces;     /* none in a basic type */
    size_t n_pieces;
    const char *name; /* NULL unless predefined */
    NumberKind kind;
    int number; /* its Fortran handle */
    int n_refs, n_program_refs;
    const struct Rank *owner;
    Recipe recipe;
};

/* NULL for a null or unknown handle. */
Datatype *datatype_of(MPI_Datatype handle);
Datatype *datatype_of_number(int number);

/* A type with one reference, which holds the types of its pieces. */
Datatype *datatype_new(const Piece *pieces, size_t n_pieces);
void datatype_resize(Datatype *type, ptrdiff_t lb_bytes, ptrdiff_t extent_bytes);

/* A pending operation holds its type, which the program may free meanwhile. */
Datatype *datatype_ref(Datatype *type);
void datatype_unref(Datatype *type);

/* The address of item `index` of a buffer, which may be MPI_BOTTOM. The functions below take either. */
void *datatype_item(const Datatype *type, const void *buffer, ptrdiff_t index);

/* Whether `count` items are one run of bytes in packed order, and if so where it starts. */
bool datatype_is_run(const Datatype *type, const void *buffer, size_t count, void **start);

/* The lowest byte that `count` items touch and the one past the highest, relative to the buffer. */
void datatype_span(const Datatype *type, size_t count, ptrdiff_t *low_bytes, ptrdiff_t *high_bytes);

void datatype_pack(const Datatype *type, const void *buffer, size_t count, void *packed);

/* `size_bytes` may end inside an item. */
void datatype_unpack(const Datatype *type, const void *packed, size_t size_bytes, void *buffer);

/* `count` runs of `size_bytes` each, `stride_bytes` apart; the first lies `offset_bytes` into the buffer. */
typedef struct {
    ptrdiff_t offset_bytes;
    size_t size_bytes;
    size_t count;
    ptrdiff_t stride_bytes;
} Runs;

/* Visits, in packed order, where `size_bytes` of a sequence of items lie, after its first `skip_bytes`. */
void datatype_walk(const Datatype *type, size_t skip_bytes, size_t size_bytes,
                   void (*visit)(void *context, const Runs *runs), void *context);

/* Basic element `index` of a sequence of items: its type, and where it starts among the packed bytes.
 * `type` must not be empty. */
const Datatype *datatype_element(const Datatype *type, size_t index, size_t *packed_offset_bytes);

/* The number of basic elements in `size_bytes`; false if they end inside one. */
bool datatype_count_elements(const Datatype *type, size_t size_bytes, size_t *n_elements);
