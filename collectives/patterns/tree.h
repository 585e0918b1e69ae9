/* The shapes of trees, as one rank sees them. */
#pragma once

#include "collectives/patterns/steps.h"

#include <stdint.h>

enum { NO_PARENT = -1, MAX_CHILDREN = 48 };

#define UNSEGMENTED SIZE_MAX

typedef struct Tree {
    int parent;
    int n_children;
    int fan_in; /* children that a reduction receives from at once */
    int adapter;
    size_t segment_bytes;
    int children[MAX_CHILDREN];
} Tree;

/* A rank's distance after the root, and the rank at such a distance. */
static inline int from_root(const Collective *call, int rank)
{
    return wrap(rank - call->root, call->size);
}

static inline int rank_after_root(const Collective *call, int distance)
{
    return wrap(call->root + distance, call->size);
}

/* The ranks in a subtree of tree_binomial_runs: that at `distance`, and this rank's. */
int binomial_run_length(int distance, int size);

static inline int tree_run_length(const Collective *call)
{
    return binomial_run_length(from_root(call, call->rank), call->size);
}

/* A row that leaves the root along a channel, and one that ends at the root. */
void tree_chain(const Collective *call, int lane, Tree *tree);
void tree_chain_to_root(const Collective *call, int lane, Tree *tree);

/* Filled level by level, so that odd distances lie on the left and even ones on the right. */
void tree_binary(const Collective *call, int lane, Tree *tree);

/* A parent's distance lacks the highest bit of its child's. */
void tree_binomial(const Collective *call, int lane, Tree *tree);

/* Each subtree is a run of consecutive distances; the nearest child comes first. */
void tree_binomial_runs(const Collective *call, int lane, Tree *tree);

/* Radix 2 to 4 (default 4); the farthest children come first. */
void tree_knomial(const Collective *call, int lane, Tree *tree);

/* Topped by the last rank. Each subtree is a run of ranks that ends at its top; higher runs come first. */
void tree_in_order(const Collective *call, int lane, Tree *tree);

/* A chain in each node, under one of two binary trees of nodes; a node is a leaf in at least one of them,
 * but for one node where their number is odd. The first lane of each rail has the first tree. */
void tree_double_binary(const Collective *call, int lane, Tree *tree);
