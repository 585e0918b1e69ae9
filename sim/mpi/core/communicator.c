#include "sim/mpi/core/communicator.h"

#include "collectives/layout.h"
#include "sim/fabric/topology/topology.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"

enum { WORLD_HANDLE = 1, SELF_HANDLE = 2, FIRST_FREE_HANDLE = 3 };

Team *team_new(int *members, int size)
{
    static uint32_t n_contexts;
    Team *team = g_new(Team, 1);
    *team = (Team){1, size, members, n_contexts++, .meetings = g_ptr_array_new()};
    return team;
}

void team_unref(Team *team)
{
    if (--team->references)
        return;
    if (team->memory)
        team->free_memory(team->memory);
    if (team->recordings)
        g_ptr_array_unref(team->recordings);
    if (team->layout)
        node_layout_free(team->layout);
    if (team->health)
        g_array_unref(team->health->failed);
    g_free(team->health);
    g_ptr_array_unref(team->meetings);
    g_free(team->members);
    g_free(team);
}

const NodeLayout *team_layout(Team *team)
{
    if (team->layout)
        return team->layout;
    g_autofree int *nodes = g_new(int, team->size);
    g_autofree int *rails = g_new(int, team->size);
    int n_rails = G_MAXINT;
    for (int i = 0; i < team->size; i++) {
        nodes[i] = world.ranks[team->members[i]].node;
        rails[i] = transport_endpoint(world.transport, team->members[i]).rail;
        n_rails = MIN(n_rails, platform_node_hcas(world.platform, nodes[i]));
    }
    team->layout = node_layout_new(nodes, team->size, n_rails);
    node_layout_set_rails(team->layout, rails);
    const Topology *topology = platform_topology(world.platform);
    int link = topology->hcas[topology->nodes[nodes[0]].first_hca].link;
    team->layout->rail_bytes_per_s = topology->links[link].bytes_per_s;
    team->layout->inside_bytes_per_s = platform_config(world.platform)->intra_node_bytes_per_s;
    return team->layout;
}

static Comm *open_at(Rank *owner, guint place, Team *team, int rank, MPI_Errhandler errhandler)
{
    team->references++;
    Comm *comm = g_new(Comm, 1);
    *comm = (Comm){1, rank, team, owner, GUINT_TO_POINTER(place), errhandler};
    if (place == owner->n_comms)
        owner->comms = g_renew(Comm *, owner->comms, ++owner->n_comms);
    return owner->comms[place] = comm;
}

Comm *comm_new(Rank *owner, Team *team, int rank, MPI_Errhandler errhandler)
{
    guint place = FIRST_FREE_HANDLE;
    while (place < owner->n_comms && owner->comms[place])
        place++;
    return open_at(owner, place, team, rank, errhandler);
}

static void open_world(Rank *owner)
{
    static Team *everyone;
    if (!everyone) {
        int *members = g_new(int, world.n_ranks);
        for (int i = 0; i < world.n_ranks; i++)
            members[i] = i;
        everyone = team_new(members, world.n_ranks);
    }
    owner->n_comms = FIRST_FREE_HANDLE;
    owner->comms = g_new0(Comm *, owner->n_comms);
    open_at(owner, WORLD_HANDLE, everyone, owner->index, MPI_ERRORS_ARE_FATAL);
}

Comm *comm_of(Rank *owner, MPI_Comm handle)
{
    if (G_UNLIKELY(!owner->comms))
        open_world(owner);
    uintptr_t place = (uintptr_t)handle;
    if (place == SELF_HANDLE && !owner->comms[place]) {
        Team *alone = team_new(g_memdup2(&owner->index, sizeof owner->index), 1);
        open_at(owner, SELF_HANDLE, alone, 0, MPI_ERRORS_ARE_FATAL);
        team_unref(alone);
    }
    return place < owner->n_comms ? owner->comms[place] : NULL;
}

void comm_close(Comm *comm)
{
    comm->owner->comms[(uintptr_t)comm->handle] = NULL;
    comm_unref(comm);
}

void comm_unref(Comm *comm)
{
    if (--comm->references)
        return;
    team_unref(comm->team);
    g_free(comm);
}
