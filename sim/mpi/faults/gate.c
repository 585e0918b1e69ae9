#include "sim/mpi/faults/gate.h"

#include "sim/mpi/core/world.h"

typedef struct {
    Message *message;
    TamperKind fate;
    double delay_s, due_s;
} Ticket;

/* The messages from one rank to another that are held. */
typedef struct {
    gint64 pair;
    Timer timer;
    GQueue tickets;
} Lane;

static GHashTable *lanes;

/* A message that waits to be overtaken goes second as soon as another is behind it. */
static void release_due(Timer *timer)
{
    Lane *lane = OWNER_OF(timer, Lane, timer);
    for (Ticket *first; (first = g_queue_peek_head(&lane->tickets));) {
        if (first->fate == TAMPER_REORDER && lane->tickets.length > 1) {
            *first = (Ticket){first->message, TAMPER_NOTHING};
            g_queue_push_nth(&lane->tickets, g_queue_pop_head(&lane->tickets), 1);
            Ticket *overtaking = g_queue_peek_head(&lane->tickets);
            if (overtaking->fate == TAMPER_REORDER)
                *overtaking = (Ticket){overtaking->message, TAMPER_NOTHING};
            continue;
        }
        if (first->due_s > world_now_s()) {
            events_set(world.events, timer, first->due_s);
            return;
        }
        g_autofree Ticket *ticket = g_queue_pop_head(&lane->tickets);
        Message *copy = ticket->fate == TAMPER_DUPLICATE ? mail_copy(ticket->message) : NULL;
        mail_admit(ticket->message);
        if (copy)
            mail_admit(copy);
    }
    events_cancel(world.events, timer);
    g_hash_table_remove(lanes, &lane->pair);
}

static bool detain(Message *message, int sender, int receiver, void *mark)
{
    gint64 pair = (gint64)sender * world.n_ranks + receiver;
    Lane *lane = g_hash_table_lookup(lanes, &pair);
    if (!lane && !mark)
        return false;
    Ticket *ticket = mark ? mark : g_new0(Ticket, 1);
    if (ticket->fate == TAMPER_DROP) {
        g_free(ticket);
        return true;
    }
    if (!lane) {
        lane = g_memdup2(&(Lane){pair, {release_due}}, sizeof *lane);
        g_hash_table_insert(lanes, &lane->pair, lane);
    }
    ticket->message = message;
    ticket->due_s = world_now_s() + ticket->delay_s;
    g_queue_push_tail(&lane->tickets, ticket);
    events_set(world.events, &lane->timer, world_now_s());
    return true;
}

void gate_send(Post *post, TamperKind fate, double delay_s)
{
    if (!lanes)
        lanes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    mail_hooks.detain = detain;
    mail_send_marked(post, g_memdup2(&(Ticket){.fate = fate, .delay_s = delay_s}, sizeof(Ticket)));
}
