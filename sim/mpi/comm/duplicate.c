#include "sim/mpi/comm/duplicate.h"

#include "sim/mpi/comm/conference.h"
#include "sim/mpi/core/world.h"

static Team *team_copy(const Team *team)
{
    return team_new(g_memdup2(team->members, team->size * sizeof(int)), team->size);
}

static void release_copy(void *shared)
{
    team_unref(*(Team **)shared);
    g_rc_box_release(shared);
}

static int keep_unless_failed(Comm **comm, int error)
{
    if (error)
        g_clear_pointer(comm, comm_close);
    return error;
}

int comm_duplicate(Comm *parent, Comm **out, MPI_Request *request)
{
    Conference conference;
    Team **copy = conference_open(&conference, parent, 1, sizeof *copy, release_copy);
    if (!*copy)
        *copy = team_copy(parent->team);
    *out = comm_new(parent->owner, *copy, parent->rank, parent->errhandler);
    return keep_unless_failed(out, request_run(conference.request, request, MPI_STATUS_IGNORE));
}

/* A communicator for which some of its members have called. */
typedef struct {
    uint32_t parent_context;
    int tag;
    Team *team;
    int n_joined;
} Founding;

static Founding *find_founding(GSList **open, const Comm *parent, const Team *members, int tag)
{
    for (GSList *link = *open; link; link = link->next) {
        Founding *founding = link->data;
        if (founding->parent_context == parent->team->context && founding->tag == tag &&
            team_compare(founding->team, members) == MPI_IDENT)
            return founding;
    }
    *open = g_slist_prepend(
        *open, g_memdup2(&(Founding){parent->team->context, tag, team_copy(members)}, sizeof(Founding)));
    return (*open)->data;
}

int comm_found(const Comm *parent, const Group *group, int tag, Comm **out)
{
    static GSList **by_first_member;
    if (!by_first_member)
        by_first_member = g_new0(GSList *, world.n_ranks);
    GSList **open = &by_first_member[group->team->members[0]];
    Founding *founding = find_founding(open, parent, group->team, tag);
    *out = comm_new(parent->owner, founding->team, group->rank, parent->errhandler);
    if (++founding->n_joined == founding->team->size) {
        *open = g_slist_remove(*open, founding);
        team_unref(founding->team);
        g_free(founding);
    }
    return keep_unless_failed(out, collective_barrier(*out));
}
