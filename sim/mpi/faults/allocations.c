#include "sim/mpi/faults/allocations.h"

#include <errno.h>
#include <glib.h>
#include <search.h>
#include <stdlib.h>

typedef struct {
    Extent extent;
    const Rank *owner;
} Block;

/* The C library's tree, as GLib's allocates under a lock that its own calls of malloc may hold. */
static void *blocks;

/* False while the tree is in use, since it allocates too. */
static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_tracking;

/* Blocks that overlap are equal. */
static int compare_blocks(const void *a, const void *b)
{
    const Block *first = a, *second = b;
    return (first->extent.low >= second->extent.high) - (first->extent.high <= second->extent.low);
}

static Block *find_overlap(const void *address, size_t size_bytes)
{
    Block **node =
        tfind(&(Block){{(uintptr_t)address, (uintptr_t)address + size_bytes}}, &blocks, compare_blocks);
    return node ? *node : NULL;
}

void allocations_track(void)
{
    is_tracking = true;
}

bool allocations_find(const Rank *rank, const void *address, Extent *out)
{
    const Block *block = find_overlap(address, 1);
    if (!block || block->owner != rank)
        return false;
    *out = block->extent;
    return true;
}

/* The sanitizer has an allocator of its own. */
#ifndef __SANITIZE_ADDRESS__

void *__libc_malloc(size_t size_bytes);
void *__libc_calloc(size_t count, size_t size_bytes);
void *__libc_realloc(void *address, size_t size_bytes);
void *__libc_memalign(size_t alignment, size_t size_bytes);
void __libc_free(void *address);

static void strike_off(const void *address, size_t size_bytes)
{
    if (G_LIKELY(!is_tracking))
        return;
    is_tracking = false;
    for (Block *block; (block = find_overlap(address, size_bytes)); __libc_free(block))
        tdelete(block, &blocks, compare_blocks);
    is_tracking = true;
}

static void *note(void *address, size_t size_bytes)
{
    if (!is_tracking || !address || !size_bytes || !rank_running())
        return address;
    strike_off(address, size_bytes); /* what another thread has freed */
    is_tracking = false;
    Block block = {{(uintptr_t)address, (uintptr_t)address + size_bytes}, rank_running()};
    tsearch(g_memdup2(&block, sizeof block), &blocks, compare_blocks);
    is_tracking = true;
    return address;
}

EXPORTED void *malloc(size_t size_bytes)
{
    return G_LIKELY(!is_tracking) ? __libc_malloc(size_bytes) : note(__libc_malloc(size_bytes), size_bytes);
}

EXPORTED void *calloc(size_t count, size_t size_bytes)
{
    return note(__libc_calloc(count, size_bytes), count * size_bytes);
}

EXPORTED void *realloc(void *address, size_t size_bytes)
{
    strike_off(address, 1);
    return note(__libc_realloc(address, size_bytes), size_bytes);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size_bytes)
{
    return note(__libc_memalign(alignment, size_bytes), size_bytes);
}

EXPORTED int posix_memalign(void **out, size_t alignment, size_t size_bytes)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *address = aligned_alloc(alignment, size_bytes);
    if (address)
        *out = address;
    return address ? 0 : ENOMEM;
}

EXPORTED void free(void *address)
{
    strike_off(address, 1);
    __libc_free(address);
}

#endif
