#include "sim/mpi/comm/split.h"

#include "sim/mpi/messages/collective.h"

#include <stdlib.h>

typedef struct {
    int color, key, parent_rank;
} Wish;

typedef struct {
    Team *team;
    int rank;
} Seat;

/* The first member to learn all the wishes seats everyone. */
typedef struct {
    Wish *wishes;
    Seat *seats;
    GPtrArray *teams;
} Split;

static void split_free(void *data)
{
    Split *split = data;
    g_ptr_array_unref(split->teams);
    g_free(split->wishes);
    g_free(split->seats);
    g_free(split);
}

static int compare_wishes(const void *a, const void *b)
{
    const Wish *first = a;
    const Wish *second = b;
    if (first->color != second->color)
        return first->color < second->color ? -1 : 1;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return first->parent_rank - second->parent_rank;
}

static void seat_everyone(Split *split, const Team *parent)
{
    qsort(split->wishes, parent->size, sizeof(Wish), compare_wishes);
    split->seats = g_new0(Seat, parent->size);
    for (int first = 0, end = 0; first < parent->size; first = end) {
        while (end < parent->size && split->wishes[end].color == split->wishes[first].color)
            end++;
        if (split->wishes[first].color == MPI_UNDEFINED)
            continue;
        Team *team = team_new(g_new(int, end - first), end - first);
        g_ptr_array_add(split->teams, team);
        for (int rank = 0; rank < team->size; rank++) {
            int parent_rank = split->wishes[first + rank].parent_rank;
            team->members[rank] = parent->members[parent_rank];
            split->seats[parent_rank] = (Seat){team, rank};
        }
    }
}

int comm_split(Comm *parent, int color, int key, Comm **out)
{
    Meeting *meeting;
    Request *request = collective_gathering_new(parent, 2 * sizeof(int), &meeting);
    if (!meeting->shared) {
        Split made = {g_new0(Wish, parent->team->size), NULL,
                      g_ptr_array_new_with_free_func((GDestroyNotify)team_unref)};
        meeting->shared = g_memdup2(&made, sizeof made);
        meeting->free_shared = split_free;
    }
    Split *split = meeting->shared;
    split->wishes[parent->rank] = (Wish){color, key, parent->rank};
    request_start(request);
    requests_await(parent->owner, &request, 1, 1);

    *out = NULL;
    if (request->status.MPI_ERROR == MPI_SUCCESS) {
        if (!split->seats)
            seat_everyone(split, parent->team);
        const Seat *seat = &split->seats[parent->rank];
        if (seat->team)
            *out = comm_new(parent->owner, seat->team, seat->rank, parent->errhandler);
    }
    return request_collect(request, MPI_STATUS_IGNORE);
}
