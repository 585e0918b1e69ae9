#include "sim/mpi/faults/allocations.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>

typedef struct {
    Extent extent;
    const Rank *owner;
} Block;

/* By address. It is NULL while it is in use, since it allocates too. */
static _Thread_local __attribute__((tls_model("initial-exec"))) GTree *blocks;

static int compare_addresses(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return (a > b) - (a < b);
}

void allocations_track(void)
{
    if (!blocks)
        blocks = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
}

bool allocations_find(const Rank *rank, const void *address, Extent *out)
{
    GTreeNode *above = g_tree_upper_bound(blocks, address);
    GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(blocks);
    const Block *block = node ? g_tree_node_value(node) : NULL;
    if (!block || block->owner != rank || (uintptr_t)address >= block->extent.high)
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

static void *note(void *address, size_t size_bytes)
{
    if (!blocks || !address || !rank_running())
        return address;
    GTree *tree = g_steal_pointer(&blocks);
    Block block = {{(uintptr_t)address, (uintptr_t)address + size_bytes}, rank_running()};
    g_tree_insert(tree, address, g_memdup2(&block, sizeof block));
    blocks = tree;
    return address;
}

static void strike_off(void *address)
{
    if (G_LIKELY(!blocks))
        return;
    GTree *tree = g_steal_pointer(&blocks);
    g_tree_remove(tree, address);
    blocks = tree;
}

EXPORTED void *malloc(size_t size_bytes)
{
    return G_LIKELY(!blocks) ? __libc_malloc(size_bytes) : note(__libc_malloc(size_bytes), size_bytes);
}

EXPORTED void *calloc(size_t count, size_t size_bytes)
{
    return note(__libc_calloc(count, size_bytes), count * size_bytes);
}

EXPORTED void *realloc(void *address, size_t size_bytes)
{
    strike_off(address);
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
    strike_off(address);
    __libc_free(address);
}

#endif
