/* The process topology of one rank's communicator. Ranks are never reordered. */
#pragma once

#include "sim/mpi/comm/local.h"

typedef struct {
    int count;
    int *ranks;
    int *weights; /* NULL unless it is a weighted distributed graph */
} Neighbours;

/* A g_rc_box, shared with the communicator's duplicates. */
typedef struct CommTopology {
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    Neighbours sources, targets;
    int n_dims, *dims, *periods;
    int n_nodes, *edge_ends, *edges;
    bool weighted;
} CommTopology;

/* Gives `comm` an empty topology. */
CommTopology *comm_topology_attach(Comm *comm, int kind);
void comm_topology_unref(CommTopology *topology);

/* Returns MPI_ERR_COMM, or MPI_ERR_TOPOLOGY unless it is of `kind`, or MPI_ERR_ARG unless `has_arguments`. */
int comm_topology_find(MPI_Comm handle, int kind, bool has_arguments, const CommTopology **out);

/* As comm_split, keeping the first `size` ranks. It sets `handle`. */
int comm_take_first(Comm *parent, int size, Comm **out, MPI_Comm *handle);

int *ints_copy(const int *values, int count);

/* Copies as many as there is room for. */
void ints_tell(int *to, int room, const int *values, int count);
