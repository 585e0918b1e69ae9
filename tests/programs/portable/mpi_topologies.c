/* Process topologies and the neighbourhood collectives, on at least six ranks. */
#include "transcript.h"

#define WORLD MPI_COMM_WORLD

enum { MAX_NEIGHBOURS = 8, N_VALUES = 2 * MAX_NEIGHBOURS };

static int received[N_VALUES];

static void note_received(const char *label, MPI_Request *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
    note_ints(label, received, N_VALUES);
    memset(received, 0, sizeof received);
}

static void exchange(MPI_Comm comm)
{
    int sent[N_VALUES], ones[MAX_NEIGHBOURS], twos[MAX_NEIGHBOURS], offsets[MAX_NEIGHBOURS], kind;
    MPI_Aint addresses[MAX_NEIGHBOURS];
    MPI_Datatype types[MAX_NEIGHBOURS];
    for (int i = 0; i < N_VALUES; i++)
        sent[i] = 100 * (rank + 1) + i;
    for (int i = 0; i < MAX_NEIGHBOURS; i++) {
        ones[i] = 1;
        twos[i] = 2;
        offsets[i] = 2 * (MAX_NEIGHBOURS - 1 - i);
        addresses[i] = offsets[i] * (MPI_Aint)sizeof(int);
        types[i] = MPI_INT;
    }
    MPI_Topo_test(comm, &kind);
    note("topology: %d %d %d", kind == MPI_CART, kind == MPI_GRAPH, kind == MPI_DIST_GRAPH);
    MPI_Request request = MPI_REQUEST_NULL;
#define BOTH(blocking, immediate, ...)      \
    blocking(__VA_ARGS__, comm);            \
    note_received(#blocking, &request);     \
    immediate(__VA_ARGS__, comm, &request); \
    note_received(#immediate, &request)
    BOTH(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, sent, 2, MPI_INT, received, 2, MPI_INT);
    BOTH(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, sent, 1, MPI_INT, received, ones, offsets,
         MPI_INT);
    BOTH(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, sent, 2, MPI_INT, received, 2, MPI_INT);
    BOTH(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, sent, twos, offsets, MPI_INT, received, twos,
         offsets, MPI_INT);
    BOTH(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, sent, ones, addresses, types, received, ones,
         addresses, types);
}

static void balanced_grids(void)
{
    const int counts[] = {1, 6, 7, 16, 30, 64, 1024, 1000};
    for (int i = 0; i < LENGTH(counts); i++) {
        int dims[5] = {0};
        MPI_Dims_create(counts[i], 2, dims);
        MPI_Dims_create(counts[i], 3, dims + 2);
        note_ints("dims", dims, 5);
    }
    int dims[3] = {0, 3, 0};
    MPI_Dims_create(24, 3, dims);
    note_ints("dims", dims, 3);
}

static void cartesian(void)
{
    MPI_Comm grid, copy, row;
    int facts[12], place;
    MPI_Cart_map(WORLD, 2, (int[]){2, 3}, (int[]){0, 1}, &place);
    MPI_Cart_create(WORLD, 2, (int[]){2, 3}, (int[]){0, 1}, 0, &grid);
    if (grid == MPI_COMM_NULL)
        return;
    note("in the grid at %d", place);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    MPI_Cart_get(copy, 2, facts, facts + 2, facts + 4);
    MPI_Cart_coords(copy, 4, 2, facts + 6);
    MPI_Cart_rank(copy, (int[]){1, -4}, facts + 8);
    MPI_Cartdim_get(copy, facts + 9);
    note_ints("grid", facts, 10);
    MPI_Cart_shift(copy, 0, 1, facts, facts + 1);
    MPI_Cart_shift(copy, 1, -5, facts + 2, facts + 3);
    note_ints("shifts", facts, 4);
    exchange(copy);
    MPI_Cart_sub(copy, (int[]){0, 1}, &row);
    MPI_Cart_get(row, 1, facts, facts + 1, facts + 2);
    note_ints("row", facts, 3);
    exchange(row);
    MPI_Comm_free(&row);
    MPI_Comm_free(&copy);
}

static void graph(void)
{
    const int ends[] = {2, 3, 4, 6}, edges[] = {1, 3, 0, 3, 0, 2};
    MPI_Comm comm;
    int facts[12], place;
    MPI_Graph_map(WORLD, 4, ends, edges, &place);
    MPI_Graph_create(WORLD, 4, ends, edges, 0, &comm);
    if (comm == MPI_COMM_NULL)
        return;
    MPI_Graphdims_get(comm, facts, facts + 1);
    MPI_Graph_get(comm, 4, 6, facts + 2, facts + 6);
    note_ints("graph", facts, 12);
    MPI_Graph_neighbors_count(comm, place, facts);
    MPI_Graph_neighbors(comm, place, facts[0], facts + 1);
    note_ints("neighbours", facts, 1 + facts[0]);
    exchange(comm);
    MPI_Comm_free(&comm);
}

static void distributed_graphs(void)
{
    MPI_Comm comm;
    int sources[] = {(rank + size - 1) % size, (rank + size - 2) % size},
        targets[] = {(rank + 2) % size, (rank + 1) % size};
    int facts[11] = {0};
    MPI_Dist_graph_create_adjacent(WORLD, 2, sources, (int[]){1, 2}, 2, targets, (int[]){2, 1}, MPI_INFO_NULL,
                                   0, &comm);
    MPI_Dist_graph_neighbors_count(comm, facts, facts + 1, facts + 2);
    MPI_Dist_graph_neighbors(comm, 2, facts + 3, facts + 5, 2, facts + 7, facts + 9);
    note_ints("adjacent", facts, 11);
    exchange(comm);
    MPI_Comm_free(&comm);

    /* Each rank declares an edge between two others. */
    MPI_Dist_graph_create(WORLD, 1, &targets[1], (int[]){1}, &sources[0], &rank, MPI_INFO_NULL, 0, &comm);
    MPI_Dist_graph_neighbors_count(comm, facts, facts + 1, facts + 2);
    MPI_Dist_graph_neighbors(comm, 1, facts + 3, facts + 4, 1, facts + 5, facts + 6);
    note_ints("declared", facts, 7);
    exchange(comm);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    balanced_grids();
    cartesian();
    graph();
    distributed_graphs();
    return transcript_end();
}
