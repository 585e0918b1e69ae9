/* Cartesian topologies, in row-major order. */
#include "sim/mpi/comm/split.h"
#include "sim/mpi/comm/topology.h"

/* The difference in rank between neighbours along a dimension. */
static int stride_of(const CommTopology *grid, int dim)
{
    int stride = 1;
    for (int i = dim + 1; i < grid->n_dims; i++)
        stride *= grid->dims[i];
    return stride;
}

static int coordinate_of(const CommTopology *grid, int rank, int dim)
{
    return rank / stride_of(grid, dim) % grid->dims[dim];
}

/* Negative if it is off the grid. */
static int wrap(const CommTopology *grid, int dim, long long coordinate)
{
    int size = grid->dims[dim];
    if (grid->periods[dim])
        return (int)((coordinate % size + size) % size);
    return coordinate >= 0 && coordinate < size ? (int)coordinate : -1;
}

static int shifted(const CommTopology *grid, int rank, int dim, long long distance)
{
    int from = coordinate_of(grid, rank, dim), to = wrap(grid, dim, from + distance);
    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride_of(grid, dim);
}

/* Keeps the dimensions that `kept` marks, or all if it is NULL. */
static void attach_grid(Comm *comm, int n_dims, const int *dims, const int *periods, const int *kept)
{
    CommTopology *grid = comm_topology_attach(comm, MPI_CART);
    grid->dims = g_new(int, n_dims);
    grid->periods = g_new(int, n_dims);
    for (int i = 0; i < n_dims; i++) {
        if (kept && !kept[i])
            continue;
        grid->dims[grid->n_dims] = dims[i];
        grid->periods[grid->n_dims++] = periods[i] != 0;
    }
    int count = 2 * grid->n_dims, *ranks = g_new(int, count);
    for (int i = 0; i < count; i++)
        ranks[i] = shifted(grid, comm->rank, i / 2, i % 2 ? 1 : -1);
    grid->sources = (Neighbours){count, ranks};
    grid->targets = (Neighbours){count, ints_copy(ranks, count)};
}

static int count_places(const Comm *comm, int n_dims, const int *dims, bool has_arguments, int *n_places)
{
    if (!comm || !has_arguments || n_dims < 0 || (n_dims > 0 && !dims))
        return local_check(comm, false);
    *n_places = 1;
    for (int i = 0; i < n_dims; i++) {
        if (dims[i] < 0)
            return MPI_ERR_DIMS;
        if ((long long)*n_places * dims[i] > comm->team->size)
            return MPI_ERR_ARG;
        *n_places *= dims[i];
    }
    return MPI_SUCCESS;
}

EXPORTED int MPI_Cart_create(MPI_Comm handle, int n_dims, const int *dims, const int *periods, int reorder,
                             MPI_Comm *out)
{
    (void)reorder;
    Rank *rank = CALL_ENTER();
    Comm *parent = comm_of(rank, handle), *made = NULL;
    int n_places;
    int error = count_places(parent, n_dims, dims, out && (periods || n_dims == 0), &n_places);
    if (!error)
        error = comm_take_first(parent, n_places, &made, out);
    if (made)
        attach_grid(made, n_dims, dims, periods, NULL);
    return call_leave(rank, handle, error);
}

EXPORTED int MPI_Cart_map(MPI_Comm handle, int n_dims, const int *dims, const int *periods, int *place)
{
    (void)periods;
    const Comm *comm = local_comm(handle);
    int n_places;
    int error = count_places(comm, n_dims, dims, place, &n_places);
    if (!error)
        *place = comm->rank < n_places ? comm->rank : MPI_UNDEFINED;
    return LOCAL_RESULT(handle, error);
}

EXPORTED int MPI_Cart_sub(MPI_Comm handle, const int *kept, MPI_Comm *out)
{
    Rank *rank = CALL_ENTER();
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, out, &grid);
    if (error || (!kept && grid->n_dims > 0))
        return call_leave(rank, handle, error ? error : MPI_ERR_ARG);
    Comm *parent = comm_of(rank, handle), *made;
    int color = 0;
    for (int i = 0; i < grid->n_dims; i++)
        if (!kept[i])
            color = color * grid->dims[i] + coordinate_of(grid, parent->rank, i);
    error = comm_split(parent, color, 0, &made);
    if (made)
        attach_grid(made, grid->n_dims, grid->dims, grid->periods, kept);
    *out = made ? made->handle : MPI_COMM_NULL;
    return call_leave(rank, handle, error);
}

EXPORTED int MPI_Cartdim_get(MPI_Comm handle, int *n_dims)
{
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, n_dims, &grid);
    if (!error)
        *n_dims = grid->n_dims;
    return LOCAL_RESULT(handle, error);
}

EXPORTED int MPI_Cart_coords(MPI_Comm handle, int rank, int room, int *coordinates)
{
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, coordinates || room == 0, &grid);
    if (!error && (rank < 0 || rank >= local_comm(handle)->team->size))
        error = MPI_ERR_RANK;
    for (int i = 0; !error && i < MIN(room, grid->n_dims); i++)
        coordinates[i] = coordinate_of(grid, rank, i);
    return LOCAL_RESULT(handle, error);
}

EXPORTED int MPI_Cart_get(MPI_Comm handle, int room, int *dims, int *periods, int *coordinates)
{
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, (dims && periods) || room == 0, &grid);
    if (error)
        return LOCAL_RESULT(handle, error);
    ints_tell(dims, room, grid->dims, grid->n_dims);
    ints_tell(periods, room, grid->periods, grid->n_dims);
    return MPI_Cart_coords(handle, local_comm(handle)->rank, room, coordinates);
}

EXPORTED int MPI_Cart_rank(MPI_Comm handle, const int *coordinates, int *rank)
{
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, rank, &grid);
    if (error)
        return LOCAL_RESULT(handle, error);
    int found = 0;
    for (int i = 0; i < grid->n_dims; i++) {
        int coordinate = coordinates ? wrap(grid, i, coordinates[i]) : -1;
        if (coordinate < 0)
            return LOCAL_RESULT(handle, MPI_ERR_ARG);
        found = found * grid->dims[i] + coordinate;
    }
    *rank = found;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Cart_shift(MPI_Comm handle, int dim, int distance, int *source, int *target)
{
    const CommTopology *grid;
    int error = comm_topology_find(handle, MPI_CART, source && target, &grid);
    if (error || dim < 0 || dim >= grid->n_dims)
        return LOCAL_RESULT(handle, error ? error : MPI_ERR_DIMS);
    int rank = local_comm(handle)->rank;
    *source = shifted(grid, rank, dim, -(long long)distance);
    *target = shifted(grid, rank, dim, distance);
    return MPI_SUCCESS;
}
