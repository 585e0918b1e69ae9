#include "sim/mpi/core/failures.h"

#include "sim/fabric/reach.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/world.h"

#include <mpi-ext.h>

typedef struct {
    Timer timer;
    Rank *rank;
    double failed_s, due_s;
    char *what;
} Death;

typedef struct {
    void (*changed)(void);
} Listener;

bool failures_matter;

static Death **deaths; /* by rank; NULL unless it is dead */
static int n_deaths;
static int *known, n_known;
static GSList *listeners;

const int *failures_known(int *count)
{
    *count = n_known;
    return known;
}

bool failures_include(int world_rank)
{
    return deaths && deaths[world_rank] && !deaths[world_rank]->what;
}

void failures_listen(void (*changed)(void))
{
    for (const GSList *item = listeners; item; item = item->next)
        if (((const Listener *)item->data)->changed == changed)
            return;
    listeners = g_slist_append(listeners, g_memdup2(&(Listener){changed}, sizeof(Listener)));
}

void failures_alert(Rank *rank)
{
    failures_matter = true;
    if (rank->blocked && rank->awaited.heeds_failures)
        rank_interrupt(rank);
}

static void make_known(Death *death)
{
    const Rank *rank = death->rank;
    events_cancel(world.events, &death->timer);
    g_autofree char *what = g_steal_pointer(&death->what);
    g_autofree char *who = g_strdup_printf("rank%d", rank->index);
    g_autofree char *text = g_strdup_printf("rank %d on %s %s", rank->index, rank->host_name, what);
    record(world.recorder,
           (Record){RECORD_EVENT, .time_s = world_now_s(), .values = {world_now_s() - death->failed_s},
                    .name = "failure", .target = who, .text = text});
    known[n_known++] = rank->index;
    transport_abandon(world.transport, rank->index);
}

/* The ranks of a node are missed together, and so are those that would be missed at nearly the same time. */
static bool is_missed_with(const Death *death, const Death *first)
{
    return (death->rank->node == first->rank->node && death->failed_s == first->failed_s) ||
           death->due_s - world_now_s() <= (death->due_s - death->failed_s) / 10;
}

static void announce(Death *death)
{
    make_known(death);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        Death *other = deaths[rank->index];
        if (other && other->what && is_missed_with(other, death))
            make_known(other);
    }
    for (const GSList *item = listeners; item; item = item->next)
        ((const Listener *)item->data)->changed();
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++)
        failures_alert(rank);
}

static void announce_when_due(Timer *timer)
{
    announce(OWNER_OF(timer, Death, timer));
}

bool failures_report(Rank *rank, double delay_s, const char *what)
{
    if (world.recovery->policy != POLICY_SHRINK || n_deaths == world.n_ranks - 1)
        return false;
    if (!deaths) {
        deaths = g_new0(Death *, world.n_ranks);
        known = g_new(int, world.n_ranks);
    }
    n_deaths++;
    Death *death = deaths[rank->index] = g_new(Death, 1);
    *death = (Death){{announce_when_due}, rank, world_now_s(), world_now_s() + delay_s, g_strdup(what)};
    events_set(world.events, &death->timer, death->due_s);
    return true;
}

/* ULFM knows only ranks that stop, so those of a node that cannot be reached are made to. */
static Rank *choose_outcast(Rank *rank, Rank *peer)
{
    g_autofree bool *reachable = fabric_reachable_nodes(world.fabric);
    return peer->life == RANK_FINISHED || (reachable[peer->node] && !reachable[rank->node]) ? rank : peer;
}

static void expel(Rank *outcast, const Rank *witness, const char *reason)
{
    g_autofree char *what = g_strdup_printf("was expelled when rank %d got %s", witness->index, reason);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++)
        if (rank->node == outcast->node)
            ending_lose_rank(rank, 0, ENDING_ABORTED, what);
}

bool failures_lose_connection(Rank *rank, Rank *peer, const char *reason)
{
    if (world.recovery->policy != POLICY_SHRINK)
        return false;
    Rank *lost = peer->life == RANK_DEAD ? peer : choose_outcast(rank, peer);
    if (lost->life != RANK_DEAD)
        expel(lost, rank, reason);
    Death *death = deaths ? deaths[lost->index] : NULL;
    if (death && death->what)
        announce(death);
    return death != NULL;
}

Health *failures_of(Team *team)
{
    if (!team->health) {
        team->health = g_malloc0(sizeof(Health) + team->size * sizeof(MemberHealth));
        team->health->failed = g_array_new(false, false, sizeof(int));
    }
    Health *health = team->health;
    for (; health->n_scanned < (guint)n_known; health->n_scanned++)
        for (int rank = 0; rank < team->size; rank++)
            if (team->members[rank] == known[health->n_scanned])
                g_array_append_val(health->failed, rank);
    return health;
}

int failures_check(const Comm *comm, int peer)
{
    if (!failures_matter)
        return MPI_SUCCESS;
    const Health *health = failures_of(comm->team);
    const MemberHealth *own = &health->members[comm->rank];
    int n_failed = (int)health->failed->len;
    if (own->revoked)
        return MPI_ERR_REVOKED;
    if (peer == MPI_ANY_SOURCE)
        return n_failed > own->n_acknowledged ? MPI_ERR_PROC_FAILED_PENDING : MPI_SUCCESS;
    bool is_doomed =
        peer == PEER_EVERY_MEMBER ? n_failed > 0 : peer >= 0 && failures_include(comm->team->members[peer]);
    return is_doomed ? MPI_ERR_PROC_FAILED : MPI_SUCCESS;
}

void failures_explain(const Comm *comm, int error, int peer)
{
    if (error == MPI_ERR_REVOKED) {
        comm->owner->error_detail = "MPI_ERR_REVOKED";
        return;
    }
    const GArray *failed = failures_of(comm->team)->failed;
    int member = peer >= 0 ? peer : g_array_index(failed, int, failed->len - 1);
    g_autofree char *detail =
        g_strdup_printf("MPI_ERR_PROC_FAILED%s (rank %d has failed)",
                        error == MPI_ERR_PROC_FAILED ? "" : "_PENDING", comm->team->members[member]);
    comm->owner->error_detail = g_intern_string(detail);
}
