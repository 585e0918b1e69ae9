#include "sim/mpi/comm/topology.h"

#include "sim/mpi/comm/duplicate.h"
#include "sim/mpi/comm/split.h"

CommTopology *comm_topology_attach(Comm *comm, int kind)
{
    CommTopology *topology = g_rc_box_new0(CommTopology);
    topology->kind = kind;
    return comm_extras(comm)->topology = topology;
}

static void clear(void *data)
{
    CommTopology *topology = data;
    int *arrays[] = {topology->sources.ranks, topology->sources.weights,
                     topology->targets.ranks, topology->targets.weights,
                     topology->dims,          topology->periods,
                     topology->edge_ends,     topology->edges};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_free(arrays[i]);
}

void comm_topology_unref(CommTopology *topology)
{
    g_rc_box_release_full(topology, clear);
}

int comm_topology_find(MPI_Comm handle, int kind, bool has_arguments, const CommTopology **out)
{
    const Comm *comm = local_comm(handle);
    *out = comm && comm->extras ? comm->extras->topology : NULL;
    return comm && (!*out || (*out)->kind != kind) ? MPI_ERR_TOPOLOGY : local_check(comm, has_arguments);
}

int comm_take_first(Comm *parent, int size, Comm **out, MPI_Comm *handle)
{
    int error = size == parent->team->size
                    ? comm_duplicate(parent, out, NULL)
                    : comm_split(parent, parent->rank < size ? 0 : MPI_UNDEFINED, 0, out);
    *handle = *out ? (*out)->handle : MPI_COMM_NULL;
    return error;
}

int *ints_copy(const int *values, int count)
{
    return g_memdup2(values, count * sizeof *values);
}

void ints_tell(int *to, int room, const int *values, int count)
{
    for (int i = 0; i < MIN(room, count); i++)
        to[i] = values[i];
}

EXPORTED int MPI_Topo_test(MPI_Comm handle, int *kind)
{
    const Comm *comm = local_comm(handle);
    if (comm && kind)
        *kind = comm->extras && comm->extras->topology ? comm->extras->topology->kind : MPI_UNDEFINED;
    return LOCAL_RESULT(handle, local_check(comm, kind));
}
