#include "sim/mpi/messages/meeting.h"

#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"

static char *difference(const Signature *mine, const Signature *theirs)
{
    if (mine->operation != theirs->operation)
        return g_strdup_printf("where %s", theirs->call);
    if (mine->root != theirs->root)
        return g_strdup_printf("with root %d, where root %d", mine->root, theirs->root);
    if (mine->size_bytes != theirs->size_bytes)
        return g_strdup_printf("with %zu bytes, where %zu bytes", mine->size_bytes, theirs->size_bytes);
    return mine->op != theirs->op ? g_strdup("with one operation, where another") : NULL;
}

static void compare(const Comm *comm, Meeting *meeting, const Signature *signature)
{
    g_autofree char *differs = difference(signature, &meeting->signature);
    meeting->mismatched |= differs != NULL;
    if (!differs || world.mistakes->len)
        return;
    g_string_printf(world.mistakes,
                    "Mismatched collectives: in call %" G_GUINT64_FORMAT " on a communicator of %d ranks, "
                    "rank %d used %s %s came from rank %d",
                    meeting->number + 1, comm->team->size, comm->owner->index, signature->call, differs,
                    meeting->first_rank);
    g_autofree char *who = g_strdup_printf("rank%d", comm->owner->index);
    record_event(world.recorder, world_now_s(), "mismatch", who, "%s", world.mistakes->str);
}

Meeting *meeting_enter(Comm *comm, const Signature *signature)
{
    Team *team = comm->team;
    if (G_UNLIKELY(failures_matter) && failures_check(comm, PEER_EVERY_MEMBER))
        return g_memdup2(&(Meeting){comm->n_collectives, *signature, comm->owner->index, 1, .is_lone = true},
                         sizeof(Meeting));
    uint64_t number = comm->n_collectives++;
    if (number - team->first_meeting == team->meetings->len) {
        Meeting *first = g_new(Meeting, 1);
        *first = (Meeting){number, *signature, comm->owner->index};
        g_ptr_array_add(team->meetings, first);
    }
    Meeting *meeting = team->meetings->pdata[number - team->first_meeting];
    meeting->n_entered++;
    compare(comm, meeting, signature);
    return meeting;
}

static void meeting_free(Meeting *meeting)
{
    if (meeting->shared)
        meeting->free_shared(meeting->shared);
    if (meeting->repeated)
        meeting->free_repeated(meeting->repeated);
    g_free(meeting);
}

void meeting_leave(Comm *comm, Meeting *meeting)
{
    Team *team = comm->team;
    if (meeting->is_lone) {
        meeting_free(meeting);
        return;
    }
    if (++meeting->n_left < team->size)
        return;
    GPtrArray *meetings = team->meetings;
    meetings->pdata[meeting->number - team->first_meeting] = NULL;
    meeting_free(meeting);

    /* A root can run far ahead, so the list is shifted only when half of it is over. */
    if (meetings->pdata[(meetings->len - 1) / 2])
        return;
    guint n_over = 0;
    while (n_over < meetings->len && !meetings->pdata[n_over])
        n_over++;
    g_ptr_array_remove_range(meetings, 0, n_over);
    team->first_meeting += n_over;
}
