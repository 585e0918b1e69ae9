/* After the early returning agreement (Herault et al., 2015): contributions climb a binary tree of the
 * members that are not known to have failed, its root decides, and the decision goes down. A member's failure
 * starts the pass again on a new tree, but a decision stands once it is made. A shrink takes a second pass,
 * for the new context. */
#include "sim/mpi/ulfm/agreement.h"

#include "sim/mpi/core/bursts.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/ulfm/notice.h"

#include <mpi-ext.h>

typedef enum { UPWARD, DOWNWARD, N_DIRECTIONS } Direction;
typedef struct Vote Vote;

typedef struct {
    Vote *vote; /* until it is answered */
    bool has_entered;
    int flag, n_acknowledged;
    int place;     /* in the tree */
    int n_missing; /* of its children's contributions and its own */
    int shrunk_rank;
} Seat;

typedef struct {
    Courier courier;
    int number; /* among the agreements of the team */
    Seat *seats;
    int *tree; /* members, in the order of a heap */
    int tree_size, n_unanswered;
    int pass; /* notices of earlier ones are ignored */
    int n_passes_left;
    bool shrinks, is_decided;
    int flag, error;
    Team *survivors;
} Agreement;

struct Vote {
    Request request;
    Agreement *agreement;
    int *flag;
    MPI_Comm *survivors;
    int own_flag, n_acknowledged;
};

static GSList *open_agreements;

static void send(Agreement *agreement, int from_place, int to_place, Direction direction)
{
    notice_send(&agreement->courier, agreement->tree[from_place], agreement->tree[to_place],
                agreement->pass * N_DIRECTIONS + (int)direction);
}

static int count_children(const Agreement *agreement, int place)
{
    return CLAMP(agreement->tree_size - (2 * place + 1), 0, 2);
}

static void make_survivors(Agreement *agreement)
{
    const Team *team = agreement->courier.team;
    agreement->survivors = team_new(g_new(int, agreement->tree_size), agreement->tree_size);
    for (int place = 0; place < agreement->tree_size; place++) {
        agreement->survivors->members[place] = team->members[agreement->tree[place]];
        agreement->seats[agreement->tree[place]].shrunk_rank = place;
    }
    if (agreement->tree_size < team->size)
        record_event(world.recorder, world_now_s(), "shrink", "job", "from %d to %d ranks", team->size,
                     agreement->tree_size);
}

static void decide(Agreement *agreement)
{
    agreement->is_decided = true;
    agreement->flag = ~0;
    for (int place = 0; place < agreement->tree_size; place++) {
        const Seat *seat = &agreement->seats[agreement->tree[place]];
        agreement->flag &= seat->flag;
        if (!agreement->shrinks &&
            seat->n_acknowledged < agreement->courier.team->size - agreement->tree_size)
            agreement->error = MPI_ERR_PROC_FAILED;
    }
    if (agreement->shrinks)
        make_survivors(agreement);
}

static void close_if_answered(Agreement *agreement)
{
    if (agreement->n_unanswered || !g_slist_find(open_agreements, agreement))
        return;
    open_agreements = g_slist_remove(open_agreements, agreement);
    courier_unref(&agreement->courier);
}

static void contribute(Agreement *agreement, Seat *seat);

static void pass_down(Agreement *agreement, Seat *seat)
{
    int n_children = count_children(agreement, seat->place);
    for (int i = 1; i <= n_children; i++)
        send(agreement, seat->place, 2 * seat->place + i, DOWNWARD);
    if (!agreement->is_decided) {
        seat->n_missing = n_children + 1;
        contribute(agreement, seat);
    } else if (seat->vote) {
        agreement->n_unanswered--;
        request_complete(&((Vote *)g_steal_pointer(&seat->vote))->request, agreement->error);
        close_if_answered(agreement);
    }
}

static void contribute(Agreement *agreement, Seat *seat)
{
    if (--seat->n_missing > 0)
        return;
    if (seat->place > 0) {
        send(agreement, seat->place, (seat->place - 1) / 2, UPWARD);
        return;
    }
    if (world.ranks[agreement->courier.team->members[agreement->tree[0]]].life == RANK_DEAD)
        return;
    if (--agreement->n_passes_left == 0)
        decide(agreement);
    pass_down(agreement, seat);
}

static void take_notice(Courier *courier, int member, int content)
{
    Agreement *agreement = (Agreement *)courier;
    if (content / N_DIRECTIONS == agreement->pass)
        (content % N_DIRECTIONS == UPWARD ? contribute : pass_down)(agreement, &agreement->seats[member]);
}

static void begin_pass(Agreement *agreement)
{
    const Team *team = agreement->courier.team;
    agreement->pass++;
    agreement->tree_size = agreement->n_unanswered = 0;
    for (int member = 0; member < team->size; member++) {
        Seat *seat = &agreement->seats[member];
        if (failures_include(team->members[member]))
            continue;
        seat->place = agreement->tree_size;
        agreement->tree[agreement->tree_size++] = member;
        agreement->n_unanswered += !seat->has_entered || seat->vote;
    }
    for (int place = 0; place < agreement->tree_size; place++)
        agreement->seats[agreement->tree[place]].n_missing = count_children(agreement, place) + 1;
    for (int place = 0; place < agreement->tree_size; place++)
        if (agreement->seats[agreement->tree[place]].has_entered)
            contribute(agreement, &agreement->seats[agreement->tree[place]]);
    close_if_answered(agreement);
}

static void leave_out_the_dead(void)
{
    g_autoptr(GSList) agreements = g_slist_copy(open_agreements);
    for (const GSList *item = agreements; item; item = item->next) {
        Agreement *agreement = courier_ref(item->data);
        Team *team = agreement->courier.team;
        if (agreement->tree_size > team->size - (int)failures_of(team)->failed->len)
            begin_pass(agreement);
        courier_unref(&agreement->courier);
    }
}

static void clear_agreement(Courier *courier)
{
    Agreement *agreement = (Agreement *)courier;
    g_clear_pointer(&agreement->survivors, team_unref);
    g_free(agreement->seats);
    g_free(agreement->tree);
}

static Agreement *find_or_open(Team *team, int number, bool shrinks)
{
    for (const GSList *item = open_agreements; item; item = item->next) {
        Agreement *agreement = item->data;
        if (agreement->courier.team == team && agreement->number == number)
            return agreement;
    }
    Agreement *agreement = courier_new(&(Courier){team, take_notice, clear_agreement}, sizeof *agreement);
    *agreement = (Agreement){agreement->courier,
                             number,
                             g_new0(Seat, team->size),
                             g_new(int, team->size),
                             .n_passes_left = shrinks ? 2 : 1,
                             .shrinks = shrinks};
    open_agreements = g_slist_append(open_agreements, agreement);
    failures_listen(leave_out_the_dead);
    begin_pass(agreement);
    return agreement;
}

static void start(Request *request)
{
    Vote *vote = (Vote *)request;
    const Comm *comm = request->comm;
    int number = failures_of(comm->team)->members[comm->rank].n_agreements++;
    Agreement *agreement = vote->agreement =
        courier_ref(&find_or_open(comm->team, number, vote->survivors != NULL)->courier);
    if (agreement->shrinks != (vote->survivors != NULL)) {
        comm->owner->error_detail = "MPI_ERR_ARG (one member shrinks where another agrees)";
        request_complete(request, MPI_ERR_ARG);
        return;
    }
    Seat *seat = &agreement->seats[comm->rank];
    *seat = (Seat){vote, true, vote->own_flag, vote->n_acknowledged, seat->place, seat->n_missing};
    contribute(agreement, seat);
}

static void withdraw(Request *request)
{
    ((Vote *)request)->agreement->seats[request->comm->rank].vote = NULL;
}

static void describe(const Request *request, GString *text)
{
    const Agreement *agreement = ((const Vote *)request)->agreement;
    for (int place = 0; agreement && place < agreement->tree_size; place++) {
        if (!agreement->seats[agreement->tree[place]].has_entered) {
            g_string_append_printf(text, "for rank %d", request->comm->team->members[agreement->tree[place]]);
            return;
        }
    }
}

static void clear(Request *request)
{
    Agreement *agreement = ((Vote *)request)->agreement;
    if (agreement)
        courier_unref(&agreement->courier);
}

static int collect(Request *request)
{
    const Vote *vote = (Vote *)request;
    const Agreement *agreement = vote->agreement;
    const Comm *comm = request->comm;
    int error = request->status.MPI_ERROR;
    if (error && error != MPI_ERR_PROC_FAILED)
        return error;
    if (vote->flag) {
        *vote->flag = agreement->flag;
    } else {
        *vote->survivors = comm_new(comm->owner, agreement->survivors,
                                    agreement->seats[comm->rank].shrunk_rank, comm->errhandler)
                               ->handle;
        if (agreement->survivors->size < comm->team->size)
            bursts_set_team_size(comm->owner, agreement->survivors->size);
    }
    return error;
}

static Vote *vote_new(Comm *comm)
{
    static const RequestKind kind = {start, withdraw,           describe,
                                     clear, .collect = collect, .outlives_failures = true};
    Vote *vote = request_new(&kind, sizeof *vote, comm);
    vote->n_acknowledged = failures_of(comm->team)->members[comm->rank].n_acknowledged;
    return vote;
}

Request *agreement_on_flag(Comm *comm, int *flag)
{
    Vote *vote = vote_new(comm);
    vote->flag = flag;
    vote->own_flag = *flag;
    return &vote->request;
}

Request *agreement_on_survivors(Comm *comm, MPI_Comm *survivors)
{
    Vote *vote = vote_new(comm);
    vote->survivors = survivors;
    return &vote->request;
}
