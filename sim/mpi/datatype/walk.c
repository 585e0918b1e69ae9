/* Goes through the bytes and elements of a datatype in packed order. */
#include "sim/mpi/datatype/datatype.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    size_t skip_bytes, left_bytes;
    void (*visit)(void *context, const Runs *runs);
    void *context;
} Walk;

static void visit(Walk *walk, Runs runs)
{
    walk->left_bytes -= runs.size_bytes * runs.count;
    if (runs.size_bytes > 0 && runs.count > 0)
        walk->visit(walk->context, &runs);
}

/* Skips whole units of `unit_bytes` and says how many. */
static size_t skip_units(Walk *walk, size_t unit_bytes)
{
    if (walk->skip_bytes == 0)
        return 0;
    size_t n_units = walk->skip_bytes / unit_bytes;
    walk->skip_bytes %= unit_bytes;
    return n_units;
}

/* Visits the part of `runs` that the walk covers: perhaps the end of one, whole ones, the start of one. */
static void walk_runs(Walk *walk, Runs runs)
{
    if (walk->skip_bytes == 0 && runs.size_bytes * runs.count <= walk->left_bytes) {
        visit(walk, runs);
        return;
    }
    size_t next = skip_units(walk, runs.size_bytes);
    if (walk->skip_bytes > 0) {
        ptrdiff_t offset = runs.offset_bytes + (ptrdiff_t)next++ * runs.stride_bytes;
        visit(walk, (Runs){offset + (ptrdiff_t)walk->skip_bytes,
                           MIN(runs.size_bytes - walk->skip_bytes, walk->left_bytes), 1});
        walk->skip_bytes = 0;
    }
    size_t n_whole = MIN(runs.count - next, walk->left_bytes / runs.size_bytes);
    ptrdiff_t offset = runs.offset_bytes + (ptrdiff_t)next * runs.stride_bytes;
    visit(walk, (Runs){offset, runs.size_bytes, n_whole, runs.stride_bytes});
    if (next + n_whole < runs.count)
        visit(walk, (Runs){offset + (ptrdiff_t)n_whole * runs.stride_bytes, walk->left_bytes, 1});
}

/* The piece that holds a packed byte of one item. */
static const Piece *piece_at(const Datatype *type, size_t packed_bytes)
{
    size_t low = 0, high = packed_bytes == 0 ? 0 : type->n_pieces - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (type->pieces[middle].packed_end_bytes > packed_bytes)
            high = middle;
        else
            low = middle + 1;
    }
    return &type->pieces[low];
}

static size_t packed_start(const Datatype *type, const Piece *piece)
{
    return piece == type->pieces ? 0 : piece[-1].packed_end_bytes;
}

static void walk_piece(Walk *walk, const Piece *piece, ptrdiff_t origin_bytes);

static void walk_item(Walk *walk, const Datatype *type, ptrdiff_t origin_bytes)
{
    const Piece *piece = piece_at(type, walk->skip_bytes);
    walk->skip_bytes -= packed_start(type, piece);
    for (; piece < type->pieces + type->n_pieces && walk->left_bytes > 0; piece++)
        walk_piece(walk, piece, origin_bytes);
}

static void walk_piece(Walk *walk, const Piece *piece, ptrdiff_t origin_bytes)
{
    const Datatype *type = piece->type;
    size_t block_bytes = piece->block_items * type->size_bytes;
    ptrdiff_t offset = origin_bytes + piece->offset_bytes;
    if (type->dense && (piece->block_items == 1 || type->extent_bytes == (ptrdiff_t)type->size_bytes)) {
        walk_runs(walk,
                  (Runs){offset + type->true_lb_bytes, block_bytes, piece->n_blocks, piece->stride_bytes});
        return;
    }
    for (size_t block = skip_units(walk, block_bytes); block < piece->n_blocks && walk->left_bytes > 0;
         block++) {
        ptrdiff_t start = offset + (ptrdiff_t)block * piece->stride_bytes;
        if (type->dense) {
            walk_runs(walk, (Runs){start + type->true_lb_bytes, type->size_bytes, piece->block_items,
                                   type->extent_bytes});
            continue;
        }
        for (size_t i = skip_units(walk, type->size_bytes); i < piece->block_items && walk->left_bytes > 0;
             i++)
            walk_item(walk, type, start + (ptrdiff_t)i * type->extent_bytes);
    }
}

void datatype_walk(const Datatype *type, size_t skip_bytes, size_t size_bytes,
                   void (*visitor)(void *context, const Runs *runs), void *context)
{
    if (size_bytes == 0 || type->size_bytes == 0)
        return;
    size_t count = (skip_bytes + size_bytes - 1) / type->size_bytes + 1;
    walk_piece(&(Walk){skip_bytes, size_bytes, visitor, context}, &(Piece){(Datatype *)type, 0, count, 1}, 0);
}

static inline void copy_each(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                             size_t size_bytes, size_t count)
{
    for (size_t i = 0; i < count; i++, to += to_stride, from += from_stride)
        memcpy(to, from, size_bytes);
}

/* With a constant size, the copy of a matrix column is a move and not a call. */
static void copy_runs(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                      const Runs *runs)
{
    if (runs->size_bytes == 4)
        copy_each(to, to_stride, from, from_stride, 4, runs->count);
    else if (runs->size_bytes == 8)
        copy_each(to, to_stride, from, from_stride, 8, runs->count);
    else
        copy_each(to, to_stride, from, from_stride, runs->size_bytes, runs->count);
}

typedef struct {
    uintptr_t buffer;
    char *packed;
} Copy;

static void pack_runs(void *context, const Runs *runs)
{
    Copy *copy = context;
    copy_runs(copy->packed, (ptrdiff_t)runs->size_bytes, (char *)(copy->buffer + runs->offset_bytes),
              runs->stride_bytes, runs);
    copy->packed += runs->size_bytes * runs->count;
}

static void unpack_runs(void *context, const Runs *runs)
{
    Copy *copy = context;
    copy_runs((char *)(copy->buffer + runs->offset_bytes), runs->stride_bytes, copy->packed,
              (ptrdiff_t)runs->size_bytes, runs);
    copy->packed += runs->size_bytes * runs->count;
}

void datatype_pack(const Datatype *type, const void *buffer, size_t count, void *packed)
{
    datatype_walk(type, 0, count * type->size_bytes, pack_runs,
                  &(Copy){(uintptr_t)datatype_item(type, buffer, 0), packed});
}

void datatype_unpack(const Datatype *type, const void *packed, size_t size_bytes, void *buffer)
{
    datatype_walk(type, 0, size_bytes, unpack_runs,
                  &(Copy){(uintptr_t)datatype_item(type, buffer, 0), (char *)packed});
}

static size_t elements_in(const Piece *piece)
{
    return piece->n_blocks * piece->block_items * piece->type->n_elements;
}

const Datatype *datatype_element(const Datatype *type, size_t index, size_t *packed_offset_bytes)
{
    *packed_offset_bytes = 0;
    for (;;) {
        *packed_offset_bytes += index / type->n_elements * type->size_bytes;
        index %= type->n_elements;
        if (type->n_pieces == 0)
            return type;
        const Piece *piece = type->pieces;
        for (; index >= elements_in(piece); piece++)
            index -= elements_in(piece);
        *packed_offset_bytes += packed_start(type, piece);
        type = piece->type;
    }
}

bool datatype_count_elements(const Datatype *type, size_t size_bytes, size_t *n_elements)
{
    *n_elements = 0;
    while (type->size_bytes > 0) {
        *n_elements += size_bytes / type->size_bytes * type->n_elements;
        size_bytes %= type->size_bytes;
        if (size_bytes == 0 || type->n_pieces == 0)
            break;
        const Piece *piece = type->pieces;
        for (; piece->packed_end_bytes <= size_bytes; piece++)
            *n_elements += elements_in(piece);
        size_bytes -= packed_start(type, piece);
        type = piece->type;
    }
    return size_bytes == 0;
}
