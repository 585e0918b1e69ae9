/* Graph topologies of which each rank knows its own edges. */
#include "sim/mpi/comm/conference.h"
#include "sim/mpi/comm/topology.h"

typedef struct {
    int peer, weight;
} Edge;

/* One rank's edges, in GArrays that are NULL while they are empty. */
typedef struct {
    GArray *in, *out;
} Edges;

static int check_ranks(const Comm *comm, int count, const int *ranks, const int *weights)
{
    if (count < 0 || (count > 0 && (!ranks || !weights || weights == MPI_WEIGHTS_EMPTY)))
        return MPI_ERR_ARG;
    for (int i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= comm->team->size)
            return MPI_ERR_RANK;
    return MPI_SUCCESS;
}

static Neighbours copy_neighbours(int count, const int *ranks, const int *weights)
{
    return (Neighbours){count, ints_copy(ranks, count),
                        weights == MPI_UNWEIGHTED ? NULL : ints_copy(weights, count)};
}

EXPORTED int MPI_Dist_graph_create_adjacent(MPI_Comm handle, int n_sources, const int *sources,
                                            const int *source_weights, int n_targets, const int *targets,
                                            const int *target_weights, MPI_Info info, int reorder,
                                            MPI_Comm *out)
{
    (void)info;
    (void)reorder;
    Rank *rank = CALL_ENTER();
    Comm *parent = comm_of(rank, handle), *made = NULL;
    int error = local_check(parent, out);
    if (!error)
        error = check_ranks(parent, n_sources, sources, source_weights);
    if (!error)
        error = check_ranks(parent, n_targets, targets, target_weights);
    if (!error)
        error = comm_take_first(parent, parent->team->size, &made, out);
    if (made) {
        CommTopology *graph = comm_topology_attach(made, MPI_DIST_GRAPH);
        graph->sources = copy_neighbours(n_sources, sources, source_weights);
        graph->targets = copy_neighbours(n_targets, targets, target_weights);
        graph->weighted = source_weights != MPI_UNWEIGHTED && target_weights != MPI_UNWEIGHTED;
    }
    return call_leave(rank, handle, error);
}

static void add_edge(GArray **edges, int peer, int weight)
{
    if (!*edges)
        *edges = g_array_new(false, false, sizeof(Edge));
    g_array_append_vals(*edges, &(Edge){peer, weight}, 1);
}

static int compare_edges(const void *a, const void *b)
{
    const Edge *first = a, *second = b;
    return first->peer != second->peer ? first->peer - second->peer
                                       : (first->weight > second->weight) - (first->weight < second->weight);
}

/* Sorted, so that the order in which the ranks came does not show. */
static Neighbours take_edges(GArray **from, bool weighted)
{
    g_autoptr(GArray) edges = g_steal_pointer(from);
    if (!edges)
        return (Neighbours){0};
    g_array_sort(edges, compare_edges);
    Neighbours neighbours = {(int)edges->len, g_new(int, edges->len),
                             weighted ? g_new(int, edges->len) : NULL};
    for (int i = 0; i < neighbours.count; i++) {
        neighbours.ranks[i] = g_array_index(edges, Edge, i).peer;
        if (weighted)
            neighbours.weights[i] = g_array_index(edges, Edge, i).weight;
    }
    return neighbours;
}

static int check_declared(const Comm *comm, int count, const int *sources, const int *degrees,
                          const int *targets, const int *weights)
{
    int n_edges = 0, error = check_ranks(comm, count, sources, degrees);
    for (int i = 0; !error && i < count; i++)
        if (degrees[i] < 0 || __builtin_add_overflow(n_edges, degrees[i], &n_edges))
            error = MPI_ERR_ARG;
    return error ? error : check_ranks(comm, n_edges, targets, weights);
}

EXPORTED int MPI_Dist_graph_create(MPI_Comm handle, int count, const int *sources, const int *degrees,
                                   const int *targets, const int *weights, MPI_Info info, int reorder,
                                   MPI_Comm *out)
{
    (void)info;
    (void)reorder;
    Rank *rank = CALL_ENTER();
    Comm *parent = comm_of(rank, handle), *made = NULL;
    int error = parent && out ? check_declared(parent, count, sources, degrees, targets, weights)
                              : local_check(parent, false);
    if (!error)
        error = comm_take_first(parent, parent->team->size, &made, out);
    if (!made)
        return call_leave(rank, handle, error);
    CommTopology *graph = comm_topology_attach(made, MPI_DIST_GRAPH);
    graph->weighted = weights != MPI_UNWEIGHTED;
    Conference conference;
    Edges *by_rank =
        conference_open(&conference, made, sizeof(Edge), made->team->size * sizeof(Edges), g_rc_box_release);
    for (int i = 0, edge = 0; i < count; i++)
        for (int end = edge + degrees[i]; edge < end; edge++) {
            int weight = graph->weighted ? weights[edge] : 1;
            add_edge(&by_rank[sources[i]].out, targets[edge], weight);
            add_edge(&by_rank[targets[edge]].in, sources[i], weight);
        }
    if (conference_hold(&conference)) {
        graph->sources = take_edges(&by_rank[made->rank].in, graph->weighted);
        graph->targets = take_edges(&by_rank[made->rank].out, graph->weighted);
    }
    return call_leave(rank, handle, conference_close(&conference));
}

EXPORTED int MPI_Dist_graph_neighbors_count(MPI_Comm handle, int *n_sources, int *n_targets, int *weighted)
{
    const CommTopology *graph;
    int error = comm_topology_find(handle, MPI_DIST_GRAPH, n_sources && n_targets && weighted, &graph);
    if (error)
        return LOCAL_RESULT(handle, error);
    *n_sources = graph->sources.count;
    *n_targets = graph->targets.count;
    *weighted = graph->weighted;
    return MPI_SUCCESS;
}

static void tell_neighbours(const Neighbours *neighbours, int room, int *ranks, int *weights)
{
    ints_tell(ranks, room, neighbours->ranks, neighbours->count);
    if (neighbours->weights && weights && weights != MPI_UNWEIGHTED)
        ints_tell(weights, room, neighbours->weights, neighbours->count);
}

EXPORTED int MPI_Dist_graph_neighbors(MPI_Comm handle, int source_room, int *sources, int *source_weights,
                                      int target_room, int *targets, int *target_weights)
{
    const CommTopology *graph;
    int error = comm_topology_find(handle, MPI_DIST_GRAPH,
                                   (sources || source_room == 0) && (targets || target_room == 0), &graph);
    if (error)
        return LOCAL_RESULT(handle, error);
    tell_neighbours(&graph->sources, source_room, sources, source_weights);
    tell_neighbours(&graph->targets, target_room, targets, target_weights);
    return MPI_SUCCESS;
}
