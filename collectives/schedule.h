/* A collective is a schedule: for each rank, lanes that run side by side, each a sequence of rounds.
 *
 * The sends and receives of a round start together. When all have ended, its copies and reductions run in
 * order, and the next round starts. Between two ranks, the messages of one lane match in order. No schedule
 * may count on a send ending before its receive has started. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    COLL_BARRIER,
    COLL_BCAST,
    COLL_REDUCE,
    COLL_ALLREDUCE,
    COLL_REDUCE_SCATTER,
    COLL_SCAN,
    COLL_EXSCAN,
    COLL_GATHER,
    COLL_GATHERV,
    COLL_SCATTER,
    COLL_SCATTERV,
    COLL_ALLGATHER,
    COLL_ALLGATHERV,
    COLL_ALLTOALL,
    COLL_ALLTOALLV,
    COLL_COUNT,
} Operation;

/* Which ranks of a communicator share a node. Nodes are numbered in order of their first rank. */
typedef struct {
    int n_nodes;
    const int *node_of;    /* by rank */
    const int *slot_of;    /* by rank: its place among its node's ranks */
    const int *node_start; /* n_nodes + 1 indices into `by_node` */
    const int *by_node;    /* the ranks, node after node */
    int ranks_per_node;    /* 0 if nodes hold different numbers */
    int n_rails;           /* the adapters that a node's ranks use between them */
    const int *rails;      /* their numbers on the node */
    bool consecutive;      /* each node holds a run of consecutive ranks */
    /* For selectors that weigh bandwidth: one adapter, and one rank's path inside its node. */
    double rail_bytes_per_s, inside_bytes_per_s;
} NodeLayout;

/* The blocks of a buffer, one for each rank, in elements. */
typedef struct {
    const size_t *counts;
    const ptrdiff_t *offsets;
} Blocks;

/* NCCL's protocols. The two low-latency ones send flags among the data. */
typedef enum { FRAMING_SIMPLE, FRAMING_LL, FRAMING_LL128, FRAMING_COUNT } Framing;

/* What NCCL's GPU kernel gives one lane. Zeroed, it leaves the messages to the links' own limits. */
typedef struct {
    Framing framing;
    float width; /* in channels with all their threads */
    bool spans_nodes;
    bool in_lock_step; /* a send ends only when it has arrived, so that each step pays a whole hop */
    unsigned char peer_channels; /* in place of a width, in sends and receives that are no ring or tree */
    unsigned short chunk_excess_bytes; /* of the chunks that set a ring's pace, over an even block */
} GpuKernel;

typedef struct Algorithm Algorithm;
typedef struct Collective Collective;
struct Plan;
struct Tree;

/* One rank's call. An element is one item of the datatype in reductions, and one byte elsewhere. */
struct Collective {
    Operation operation;
    int rank, size, root;
    size_t element_bytes;
    /* The whole vector in bcast and the reductions (in reduce-scatter too); one rank's block in gather,
     * scatter, allgather and alltoall; this rank's own block in gatherv and scatterv; the sum of the blocks
     * in allgatherv. */
    size_t count;
    Blocks input;  /* scatterv at the root, alltoallv, reduce-scatter (end to end; NULL for equal blocks) */
    Blocks output; /* gatherv at the root, allgatherv, alltoallv */
    bool commutative;
    const NodeLayout *layout;
    /* Set by the selector; 0 leaves each to the algorithm. */
    size_t segment_bytes;
    int radix;
    int channels;
    GpuKernel kernel;
    const Algorithm *algorithm;
    void (*select_stage)(Collective *stage); /* for algorithms that are made of other collectives */
};

/* The input is read-only. Bcast has an output alone; reduce and gather have one at the root alone.
 * In place, the input of allreduce and reduce is the output; that of gather and allgather is the rank's own
 * block of the output; and the output of scatter is the root's own block of the input. A copy onto itself
 * costs nothing. Buffers never overlap otherwise. Lanes share the scratch buffer. */
typedef enum { BUFFER_INPUT, BUFFER_OUTPUT, BUFFER_SCRATCH, BUFFER_COUNT } Buffer;

typedef struct {
    Buffer buffer;
    ptrdiff_t offset; /* elements */
} Place;

typedef enum {
    STEP_SEND,    /* `from` to `peer` */
    STEP_RECEIVE, /* `peer` to `to` */
    STEP_COPY,    /* to = from */
    STEP_REDUCE,  /* to = from OP to: `from` is the left operand */
} StepKind;

typedef struct {
    StepKind kind;
    int peer;
    int rail; /* the adapter that a send uses at both ends, or -1 for the transport's choice */
    Place from, to;
    size_t count;
} Step;

/* Grows as steps are added. Zeroed, it is empty; its owner frees `steps` with g_free. */
typedef struct {
    Step *steps;
    int length, capacity;
} Round;

struct Algorithm {
    const char *name;
    const char *alias; /* optional: another name that users know it by */
    const char *help;
    /* Optional. Why it cannot run this call, or NULL. The same answer on every rank. */
    const char *(*refusal)(const Collective *call);
    int (*lanes)(const Collective *call);            /* optional: 1. The same on every rank. */
    size_t (*scratch_count)(const Collective *call); /* optional: 0 */
    /* Adds the steps of round `index` to an empty round, perhaps none; false when the lane has ended. Pure.
     */
    bool (*round)(const Collective *call, int lane, int index, Round *round);
    /* Optional. If round `index` lies in a steady stretch, the first round after that stretch; else `index`.
     * A stretch spans the same rounds on every rank. In each of them a rank has the same steps, one send and
     * one receive among them, and their counts differ by one element at most. All the messages of a lane go
     * round one ring of all ranks. */
    int (*steady_until)(const Collective *call, int lane, int index);

    /* For patterns/ alone. */
    int (*length)(const Collective *call); /* this rank's rounds; needed to be a stage of another algorithm */
    void (*plan)(const Collective *call, struct Plan *plan);
    void (*tree)(const Collective *call, int lane, struct Tree *tree);
};

static inline int collective_lanes(const Collective *call)
{
    return call->algorithm->lanes ? call->algorithm->lanes(call) : 1;
}
