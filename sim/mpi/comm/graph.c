/* Graph topologies, of which every rank knows the whole. */
#include "sim/mpi/comm/topology.h"

static int edges_before(const int *edge_ends, int node)
{
    return node > 0 ? edge_ends[node - 1] : 0;
}

static int degree_of(const CommTopology *graph, int node)
{
    return graph->edge_ends[node] - edges_before(graph->edge_ends, node);
}

static const int *neighbours_of(const CommTopology *graph, int node)
{
    return graph->edges + edges_before(graph->edge_ends, node);
}

static int check_graph(const Comm *comm, int n_nodes, const int *edge_ends, const int *edges, bool has_output)
{
    if (!comm || !has_output || n_nodes < 0 || n_nodes > comm->team->size || (n_nodes > 0 && !edge_ends))
        return local_check(comm, false);
    for (int node = 0; node < n_nodes; node++)
        if (edge_ends[node] < edges_before(edge_ends, node))
            return MPI_ERR_ARG;
    for (int i = 0; i < edges_before(edge_ends, n_nodes); i++)
        if (!edges || edges[i] < 0 || edges[i] >= n_nodes)
            return MPI_ERR_ARG;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Graph_create(MPI_Comm handle, int n_nodes, const int *edge_ends, const int *edges,
                              int reorder, MPI_Comm *out)
{
    (void)reorder;
    Rank *rank = CALL_ENTER();
    Comm *parent = comm_of(rank, handle), *made = NULL;
    int error = check_graph(parent, n_nodes, edge_ends, edges, out);
    if (!error)
        error = comm_take_first(parent, n_nodes, &made, out);
    if (made) {
        CommTopology *graph = comm_topology_attach(made, MPI_GRAPH);
        graph->n_nodes = n_nodes;
        graph->edge_ends = ints_copy(edge_ends, n_nodes);
        graph->edges = ints_copy(edges, edges_before(edge_ends, n_nodes));
        int degree = degree_of(graph, made->rank);
        graph->sources = (Neighbours){degree, ints_copy(neighbours_of(graph, made->rank), degree)};
        graph->targets = (Neighbours){degree, ints_copy(graph->sources.ranks, degree)};
    }
    return call_leave(rank, handle, error);
}

EXPORTED int MPI_Graph_map(MPI_Comm handle, int n_nodes, const int *edge_ends, const int *edges, int *place)
{
    const Comm *comm = local_comm(handle);
    int error = check_graph(comm, n_nodes, edge_ends, edges, place);
    if (!error)
        *place = comm->rank < n_nodes ? comm->rank : MPI_UNDEFINED;
    return LOCAL_RESULT(handle, error);
}

EXPORTED int MPI_Graphdims_get(MPI_Comm handle, int *n_nodes, int *n_edges)
{
    const CommTopology *graph;
    int error = comm_topology_find(handle, MPI_GRAPH, n_nodes && n_edges, &graph);
    if (error)
        return LOCAL_RESULT(handle, error);
    *n_nodes = graph->n_nodes;
    *n_edges = edges_before(graph->edge_ends, graph->n_nodes);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Graph_get(MPI_Comm handle, int node_room, int edge_room, int *edge_ends, int *edges)
{
    const CommTopology *graph;
    int error = comm_topology_find(handle, MPI_GRAPH, edge_ends && (edges || edge_room == 0), &graph);
    if (error)
        return LOCAL_RESULT(handle, error);
    ints_tell(edge_ends, node_room, graph->edge_ends, graph->n_nodes);
    ints_tell(edges, edge_room, graph->edges, edges_before(graph->edge_ends, graph->n_nodes));
    return MPI_SUCCESS;
}

static int find_node(MPI_Comm handle, int node, bool has_output, const CommTopology **graph)
{
    int error = comm_topology_find(handle, MPI_GRAPH, has_output, graph);
    return !error && (node < 0 || node >= (*graph)->n_nodes) ? MPI_ERR_RANK : error;
}

EXPORTED int MPI_Graph_neighbors_count(MPI_Comm handle, int node, int *count)
{
    const CommTopology *graph;
    int error = find_node(handle, node, count, &graph);
    if (!error)
        *count = degree_of(graph, node);
    return LOCAL_RESULT(handle, error);
}

EXPORTED int MPI_Graph_neighbors(MPI_Comm handle, int node, int room, int *neighbours)
{
    const CommTopology *graph;
    int error = find_node(handle, node, neighbours || room == 0, &graph);
    if (!error)
        ints_tell(neighbours, room, neighbours_of(graph, node), degree_of(graph, node));
    return LOCAL_RESULT(handle, error);
}
