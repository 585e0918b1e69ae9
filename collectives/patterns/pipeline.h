/* Segments that flow down or up a tree: a rank passes one on while it receives the next. */
#pragma once

#include "collectives/patterns/partition.h"
#include "collectives/patterns/tree.h"

typedef struct {
    Tree tree;
    Span span; /* the part of the vector that this lane carries */
    size_t segment_count;
    int n_segments;
    int lane;
} Pipeline;

/* Over the tree of the call's algorithm, with the lane's share of the vector. */
void pipeline_init(Pipeline *pipeline, const Collective *call, int lane);
void pipeline_carry(Pipeline *pipeline, const Collective *call, Span span);

/* From the top's output to every output. */
int pipeline_down_length(const Pipeline *pipeline);
void pipeline_down_round(const Pipeline *pipeline, int index, Round *round);

/* From every input to the top's output. Each child in turn is the left operand. */
int pipeline_up_length(const Pipeline *pipeline);
void pipeline_up_round(const Pipeline *pipeline, const Collective *call, int index, Round *round);

/* The descriptor of a plain broadcast or reduction over `tree`. */
int tree_bcast_length(const Collective *call);
bool tree_bcast_round(const Collective *call, int lane, int index, Round *round);
int tree_reduce_length(const Collective *call);
size_t tree_reduce_scratch(const Collective *call);
bool tree_reduce_round(const Collective *call, int lane, int index, Round *round);
