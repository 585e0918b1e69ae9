#include "sim/mpi/comm/split.h"

#include "sim/mpi/comm/conference.h"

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
    Seat *seats;
    GSList *teams;
    Wish wishes[];
} Split;

static void split_clear(void *data)
{
    Split *split = data;
    g_slist_free_full(split->teams, (GDestroyNotify)team_unref);
    g_free(split->seats);
}

static void split_release(void *split)
{
    g_rc_box_release_full(split, split_clear);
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
        split->teams = g_slist_prepend(split->teams, team);
        for (int rank = 0; rank < team->size; rank++) {
            int parent_rank = split->wishes[first + rank].parent_rank;
            team->members[rank] = parent->members[parent_rank];
            split->seats[parent_rank] = (Seat){team, rank};
        }
    }
}

int comm_split(Comm *parent, int color, int key, Comm **out)
{
    Conference conference;
    Split *split = conference_open(&conference, parent, 2 * sizeof(int),
                                   sizeof(Split) + parent->team->size * sizeof(Wish), split_release);
    split->wishes[parent->rank] = (Wish){color, key, parent->rank};
    *out = NULL;
    if (conference_hold(&conference)) {
        if (!split->seats)
            seat_everyone(split, parent->team);
        const Seat *seat = &split->seats[parent->rank];
        if (seat->team)
            *out = comm_new(parent->owner, seat->team, seat->rank, parent->errhandler);
    }
    return conference_close(&conference);
}
