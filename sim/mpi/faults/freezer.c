#include "sim/mpi/faults/freezer.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/mail.h"

typedef struct {
    const Cause *cause;
    Rank *rank;
} Freeze;

static GArray *freezes;
static GQueue held_posts;
static void (*release_others)(void *self, Cause *cause);

static bool is_frozen(const Rank *rank)
{
    for (guint i = 0; i < freezes->len; i++)
        if (g_array_index(freezes, Freeze, i).rank == rank)
            return true;
    return false;
}

static bool hold(Post *post)
{
    if (!is_frozen(post->rank))
        return false;
    g_queue_push_tail(&held_posts, post);
    return true;
}

static void forget(Post *post)
{
    g_queue_remove(&held_posts, post);
}

static void pass(Rank *rank G_GNUC_UNUSED, Action *action)
{
    g_free(action);
}

/* A rank that has an action in line is not woken, and what it does meanwhile waits behind that action. */
static void stop_work(Rank *rank)
{
    rank_account(rank);
    rank_set_slowdown(rank, rank->slowdown); /* takes off the work that is done */
    events_cancel(world.events, &rank->work);
    if (!rank->first_action)
        rank->first_action = rank->last_action = g_memdup2(&(Action){pass}, sizeof(Action));
}

static void thaw(Rank *rank)
{
    rank->work_since_s = world_now_s();
    events_set(world.events, &rank->work, world_now_s() + rank->first_action->work_s * rank->slowdown);
    for (guint i = 0; i < held_posts.length;) {
        if (((Post *)g_queue_peek_nth(&held_posts, i))->rank != rank) {
            i++;
            continue;
        }
        mail_resume(g_queue_pop_nth(&held_posts, i));
        i = 0; /* it may have withdrawn others */
    }
}

static void freeze(void *self G_GNUC_UNUSED, Cause *cause, Part part)
{
    for (Rank *rank = world.ranks; rank && rank < world.ranks + world.n_ranks; rank++) {
        if (part.index != (part.kind == PART_RANK ? rank->index : rank->node) || rank->life > RANK_ALIVE)
            continue;
        cause->hits++;
        if (!freezes->len)
            record_event(world.recorder, world_now_s(), "stall", "job", "a rank stands still");
        g_array_append_vals(freezes, &(Freeze){cause, rank}, 1);
        mail_hooks.hold = hold;
        mail_hooks.forget = forget;
        tenants_disturb_all(fabric_flows(world.fabric));
        stop_work(rank);
    }
}

static void release(void *self, Cause *cause)
{
    for (guint i = freezes->len; i-- > 0;) {
        Freeze ended = g_array_index(freezes, Freeze, i);
        if (ended.cause != cause)
            continue;
        g_array_remove_index(freezes, i);
        if (!is_frozen(ended.rank) && ended.rank->life <= RANK_ALIVE)
            thaw(ended.rank);
        if (!freezes->len)
            record_event(world.recorder, world_now_s(), "resume", "job", "every rank runs again");
    }
    if (!freezes->len)
        mail_hooks.hold = NULL;
    release_others(self, cause);
}

JobHooks freezer_extend(JobHooks hooks)
{
    freezes = g_array_new(false, false, sizeof(Freeze));
    release_others = hooks.release;
    hooks.freeze = freeze;
    hooks.release = release;
    return hooks;
}
