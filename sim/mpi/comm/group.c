#include "sim/mpi/comm/group.h"

#include "sim/mpi/comm/local.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/object/handles.h"

static Handles groups;

const Group *group_of(MPI_Group handle)
{
    static Team nobody;
    static const Group empty = {&nobody, MPI_UNDEFINED};
    const Group *group = handles_get(&groups, (uintptr_t)handle);
    if (group && group->owner == local_rank())
        return group;
    return handle == MPI_GROUP_EMPTY ? &empty : NULL;
}

static MPI_Group publish(Team *team, int rank)
{
    return (MPI_Group)handles_add(&groups, g_memdup2(&(Group){team, rank, local_rank()}, sizeof(Group)));
}

int group_of_comm(const Comm *comm, MPI_Group *handle)
{
    if (!handle)
        return MPI_ERR_ARG;
    comm->team->references++;
    *handle = publish(comm->team, comm->rank);
    return MPI_SUCCESS;
}

MPI_Group group_new(int *members, int size)
{
    if (size == 0) {
        g_free(members);
        return MPI_GROUP_EMPTY;
    }
    int rank = MPI_UNDEFINED, own = local_rank()->index;
    for (int i = 0; i < size; i++)
        if (members[i] == own)
            rank = i;
    return publish(team_new(members, size), rank);
}

int group_free(MPI_Group *handle)
{
    const Group *group = handle ? group_of(*handle) : NULL;
    if (!group)
        return MPI_ERR_GROUP;
    if (*handle != MPI_GROUP_EMPTY) {
        handles_remove(&groups, (uintptr_t)*handle);
        team_unref(group->team);
        g_free((Group *)group);
    }
    *handle = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

/* Asking about one team many times in a row, as all its members do, costs one pass over it. */
int team_find(const Team *team, int member)
{
    static int *places;
    static uint32_t context;
    if (team->size == 0)
        return MPI_UNDEFINED;
    if (member < team->size && team->members[member] == member)
        return member;
    if (!places || context != team->context) {
        places = places ? places : g_new0(int, world.n_ranks);
        context = team->context;
        for (int i = 0; i < team->size; i++)
            places[team->members[i]] = i;
    }
    int place = places[member];
    return place < team->size && team->members[place] == member ? place : MPI_UNDEFINED;
}

int team_compare(const Team *first, const Team *second)
{
    if (first->size != second->size)
        return MPI_UNEQUAL;
    int result = MPI_IDENT;
    for (int i = 0; first != second && i < first->size; i++) {
        int place = team_find(first, second->members[i]);
        if (place == MPI_UNDEFINED)
            return MPI_UNEQUAL;
        result = place == i ? result : MPI_SIMILAR;
    }
    return result;
}
