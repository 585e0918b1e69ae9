/* Generated fat-trees, described and wired as SimGrid's FAT_TREE clusters are. */
#pragma once

#include "sim/fabric/topology/rails.h"
#include "sim/fabric/topology/topology.h"

enum { TREE_MAX_LEVELS = 3 };

/* Entry i of each array describes the cables that go down from level i + 1; the nodes are level 0. */
typedef struct TreeShape {
    int n_levels;
    int children[TREE_MAX_LEVELS]; /* of each upper end */
    int parents[TREE_MAX_LEVELS];  /* of each lower end */
    int cables[TREE_MAX_LEVELS];   /* between a child and a parent */
    int hcas_per_node;
    Rails rails;
} TreeShape;

/* Reads "LEVELS;CHILDREN;PARENTS;CABLES" into a shape whose last two fields are set. */
bool tree_parse(const char *text, TreeShape *shape, GError **error);

/* The text of a tree of two or three levels with at least `n_nodes`. The caller frees it. */
char *tree_that_fits(int n_nodes, int hcas_per_node, Rails rails, double oversubscription);

/* The caller frees it. */
char *tree_format(const TreeShape *shape);

/* The same cabling with each adapter counted as a node of its own. */
TreeShape tree_of_adapters(const TreeShape *shape);

/* Adapter i from the left has link i. A switch's ports go down and then up, each cable by cable. */
Topology *tree_build(const TreeShape *shape, Generation generation);
