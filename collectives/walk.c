#include "collectives/walk.h"

#include <glib.h>
#include <stdint.h>

enum { MOST_STEPS = 64 };

typedef struct {
    Round round;
    uint64_t open; /* a bit for each send and receive that has not met its match */
    int next_round;
} Cursor;

typedef struct {
    Collective call;
    Walker *walker;
    Cursor *cursors;
    int *free; /* a stack of the members whose round is over */
    int n_free, n_ended;
} Walk;

static int first_open(const Cursor *cursor, StepKind kind, int peer)
{
    for (uint64_t open = cursor->open; open; open &= open - 1) {
        const Step *step = &cursor->round.steps[__builtin_ctzll(open)];
        if (step->kind == kind && step->peer == peer)
            return __builtin_ctzll(open);
    }
    return -1;
}

static bool try_match(Walk *walk, int member, int index)
{
    Cursor *own = &walk->cursors[member];
    const Step *step = &own->round.steps[index];
    int rank = member % walk->call.size, other = member - rank + step->peer;
    Cursor *theirs = &walk->cursors[other];
    bool sends = step->kind == STEP_SEND;
    int match = first_open(theirs, sends ? STEP_RECEIVE : STEP_SEND, rank);
    if (match < 0)
        return true;
    own->open &= ~(UINT64_C(1) << index);
    theirs->open &= ~(UINT64_C(1) << match);
    if (!theirs->open && other != member)
        walk->free[walk->n_free++] = other;
    const Step *matching = &theirs->round.steps[match];
    return sends ? walk->walker->message(walk->walker, member, &own->round, step, other, matching)
                 : walk->walker->message(walk->walker, other, &theirs->round, matching, member, step);
}

static bool open_round(Walk *walk, int member)
{
    Cursor *cursor = &walk->cursors[member];
    if (cursor->round.length > MOST_STEPS)
        return false;
    for (int i = 0; i < cursor->round.length; i++)
        if (cursor->round.steps[i].kind == STEP_SEND || cursor->round.steps[i].kind == STEP_RECEIVE)
            cursor->open |= UINT64_C(1) << i;
    for (int i = 0; i < cursor->round.length; i++)
        if (cursor->open >> i & 1 && !try_match(walk, member, i))
            return false;
    return true;
}

/* Until the member must wait for another, or has ended. */
static bool advance(Walk *walk, int member)
{
    Cursor *cursor = &walk->cursors[member];
    while (!cursor->open) {
        if (cursor->round.length && !walk->walker->round_end(walk->walker, member, &cursor->round))
            return false;
        cursor->round.length = 0;
        walk->call.rank = member % walk->call.size;
        if (!walk->call.algorithm->round(&walk->call, member / walk->call.size, cursor->next_round++,
                                         &cursor->round)) {
            walk->n_ended++;
            return true;
        }
        if (!open_round(walk, member))
            return false;
    }
    return true;
}

bool schedule_walk(const Collective *call, Walker *walker)
{
    int n_members = collective_lanes(call) * call->size;
    Walk walk = {*call, walker, g_new0(Cursor, n_members), g_new(int, n_members)};
    /* Depth first, so that what one message touches is still in the cache for the next. */
    for (int member = n_members - 1; member >= 0; member--)
        walk.free[walk.n_free++] = member;
    while (walk.n_free && advance(&walk, walk.free[--walk.n_free]))
        continue;
    for (int member = 0; member < n_members; member++)
        g_free(walk.cursors[member].round.steps);
    g_free(walk.cursors);
    g_free(walk.free);
    return walk.n_ended == n_members;
}
