#include "sim/mpi/messages/mail.h"

#include "collectives/offload.h"
#include "sim/base/prefetch.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/core/world.h"

#include <mpi.h>

/* A sender that gets this far ahead of a connection waits for it, as with a full send queue. */
enum {
    SEND_QUEUE_DEPTH = 256,
    MOST_ERRORS_RECORDED = 16,
    LARGEST_KEPT_COPY = 16384,
    PREFETCHED_BYTES = 1024
};

struct Message {
    union {
        Envelope envelope;
        Slip slip;
        Message *next_spare;
    };
    bool is_unasked; /* it waits in a mailbox */
    int step;
    int sender, receiver;
    Protocol protocol;
    size_t size_bytes;
    const void *data;
    Post *send, *receive;
    const Post *origin; /* its send, even after that has ended; only ever compared */
    bool is_taken;      /* out of matching: matched, claimed, recalled or sent to a partner */
    const char *call;
    void *mark;
    void *copy; /* outlives the message, for the next one */
    size_t copy_bytes;
    Transfer transfer;
    Passage passage;
};

MailHooks mail_hooks;

static Mailbox *mailboxes;
static Message *spare_messages;

static void transfer_arrived(Transfer *transfer);
static void transfer_failed(Transfer *transfer, const char *reason);
static const TransferHandler handler = {transfer_arrived, transfer_failed};

static Mailbox *mailbox_of(int rank)
{
    if (G_UNLIKELY(!mailboxes))
        mailboxes = g_new0(Mailbox, world.n_ranks);
    return &mailboxes[rank];
}

static Message *message_new(void)
{
    Message *message = spare_messages;
    if (!message)
        return g_new0(Message, 1);
    spare_messages = message->next_spare;
    return message;
}

static void message_free(Message *message)
{
    if (message->copy_bytes > LARGEST_KEPT_COPY) {
        g_clear_pointer(&message->copy, g_free);
        message->copy_bytes = 0;
    }
    message->next_spare = spare_messages;
    spare_messages = message;
}

void mail_resume(Post *post)
{
    if (post->rank->life != RANK_ALIVE || (G_UNLIKELY(mail_hooks.hold) && mail_hooks.hold(post)))
        return;
    Rank *acting = guard.acting;
    guard_act_for(post->rank);
    post->done(post);
    guard_act_for(acting);
}

static void finish(Post *post, int error)
{
    if (!post)
        return;
    post->message = NULL;
    post->is_open = false;
    post->error = error;
    mail_resume(post);
}

/* Gives the message its own copy of the data, so that the sender's buffer is free. */
static void keep_data(Message *message)
{
    if (!message->data || message->data == message->copy)
        return;
    if (message->copy_bytes < message->size_bytes) {
        g_free(message->copy);
        message->copy = g_malloc(message->size_bytes);
        message->copy_bytes = message->size_bytes;
    }
    Rank *sender = &world.ranks[message->sender];
    guard_copy(sender, message->copy, sender, message->data, message->size_bytes);
    message->data = message->copy;
}

Message *mail_copy(const Message *message)
{
    Message *copy = g_memdup2(message, sizeof *message);
    copy->protocol = PROTOCOL_EAGER;
    copy->send = copy->receive = NULL;
    copy->is_taken = false;
    copy->copy = NULL;
    copy->copy_bytes = 0;
    keep_data(copy);
    return copy;
}

static void count_moving(const Message *message, int change)
{
    rank_count_moving(&world.ranks[message->sender], change);
    rank_count_moving(&world.ranks[message->receiver], change);
}

static void dispatch(Message *message, Cargo cargo)
{
    Transfer *transfer = &message->transfer;
    transfer->cargo = cargo;
    transfer->from = cargo == CARGO_REPLY ? message->receiver : message->sender;
    transfer->to = cargo == CARGO_REPLY ? message->sender : message->receiver;
    transfer->size_bytes = cargo == CARGO_EAGER || cargo == CARGO_BULK ? message->size_bytes : 0;
    transport_send(world.transport, transfer);
}

static void deliver(Message *message)
{
    Post *send = message->send;
    Post *receive = message->receive;
    int error = MPI_SUCCESS;
    if (receive) {
        error = message->size_bytes > receive->size_bytes ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
        if (G_UNLIKELY(error)) {
            g_autofree char *detail =
                g_strdup_printf("MPI_ERR_TRUNCATE (rank %d sent %zu bytes to a buffer of %zu)",
                                message->sender, message->size_bytes, receive->size_bytes);
            receive->rank->error_detail = g_intern_string(detail);
        }
        receive->size_bytes = MIN(receive->size_bytes, message->size_bytes);
        receive->envelope = message->envelope;
        receive->step = message->step;
        if (receive->passage)
            *receive->passage = message->passage;
        if (receive->data && message->data && receive->rank->life == RANK_ALIVE)
            guard_copy(receive->rank, receive->data, &world.ranks[message->sender], message->data,
                       receive->size_bytes);
    }
    message_free(message);
    finish(send, MPI_SUCCESS);
    finish(receive, error);
}

static void match(Message *message, Post *receive)
{
    message->is_taken = true;
    message->receive = receive;
    receive->message = message;
    if (message->protocol == PROTOCOL_EAGER) {
        deliver(message);
        return;
    }
    count_moving(message, 1);
    dispatch(message, message->protocol == PROTOCOL_IDEAL ? CARGO_BULK : CARGO_REPLY);
}

static Passage passage_of(const Message *message)
{
    const Transfer *transfer = &message->transfer;
    double now_s = world_now_s();
    if (message->protocol == PROTOCOL_IDEAL)
        return (Passage){now_s, 0, now_s, now_s};
    return (Passage){transfer->start_s,
                     transfer->size_bytes ? transfer->drained_s - transfer->flow.started_s : 0,
                     transfer->drained_s, now_s};
}

void mail_admit(Message *message)
{
    if (message->transfer.flow.tenancy.tenant)
        message->passage = passage_of(message);
    Mailbox *box = mailbox_of(message->receiver);
    Rank *receiver = &world.ranks[message->receiver];
    if (G_UNLIKELY(message->is_taken)) {
        if (message->receive && receiver->life == RANK_ALIVE)
            match(message, message->receive);
        else if (!message->receive && !message->send)
            message_free(message);
        return;
    }
    Slip *posted = receiver->life == RANK_ALIVE ? mailbox_find_receive(box, &message->envelope) : NULL;
    if (posted) {
        mailbox_remove_receive(box, posted);
        match(message, OWNER_OF(posted, Post, slip));
        return;
    }
    message->is_unasked = true;
    mailbox_add_message(box, &message->slip);
    if (receiver->wakes_on_mail)
        rank_interrupt(receiver);
}

static void announce(Message *message)
{
    if (G_LIKELY(!mail_hooks.detain) ||
        !mail_hooks.detain(message, message->sender, message->receiver, message->mark))
        mail_admit(message);
}

/* A post lies at the end of its request. */
static inline void prefetch_owner(const void *post)
{
    if (post)
        prefetch(post, -640, 384);
}

static void transfer_arrived(Transfer *transfer)
{
    Message *message = OWNER_OF(transfer, Message, transfer);
    Mailbox *box = mailbox_of(message->receiver);
    prefetch(&world.ranks[message->receiver], 0, 1);
    if (message->data)
        prefetch(message->data, 0, (ptrdiff_t)MIN(transfer->size_bytes, PREFETCHED_BYTES));
    prefetch_owner(transfer->cargo == CARGO_BULK ? (void *)message->receive : box->receives.only_bin);
    if (transfer->cargo == CARGO_BULK)
        prefetch_owner(message->send);
    if (transfer->cargo == CARGO_REPLY) {
        dispatch(message, CARGO_BULK);
        return;
    }
    count_moving(message, -1);
    if ((transfer->cargo == CARGO_BULK || transfer->cargo == CARGO_EAGER) &&
        transfer->rail != RAIL_IN_SWITCHES)
        world.sent_bytes += (double)message->size_bytes;
    if (transfer->cargo == CARGO_BULK) {
        deliver(message);
        return;
    }
    Post *held = transfer->cargo == CARGO_EAGER ? g_steal_pointer(&message->send) : NULL;
    announce(message);
    finish(held, MPI_SUCCESS);
}

/* Only the side that retried learns of it. The other goes on waiting, so the message stays for it to withdraw
 * from. */
static void transfer_failed(Transfer *transfer, const char *reason)
{
    static int n_recorded;
    Message *message = OWNER_OF(transfer, Message, transfer);
    Rank *rank = &world.ranks[transfer->from];
    count_moving(message, -1);
    if (rank->life != RANK_ALIVE || failures_lose_connection(rank, &world.ranks[transfer->to], reason))
        return;
    Post **side = transfer->cargo == CARGO_REPLY ? &message->receive : &message->send;
    Post *post = g_steal_pointer(side);
    if (!rank->cut_off && n_recorded++ < MOST_ERRORS_RECORDED) {
        g_autofree char *who = g_strdup_printf("rank%d", rank->index);
        const char *call = rank->blocked && rank_is_settled(rank) && rank->call ? rank->call : message->call;
        record_event(world.recorder, world_now_s(), "error", who, "rank %d got %s in %s", rank->index, reason,
                     call);
    }
    rank->cut_off = true;
    rank->error_detail = g_intern_string(reason);
    finish(post, MPI_ERR_OTHER);
    rank_interrupt(rank);
}

void mail_send_marked(Post *send, void *mark)
{
    Message *message = message_new();
    message->envelope = send->envelope;
    message->step = send->step;
    message->sender = send->rank->index;
    message->receiver = send->peer;
    message->size_bytes = send->size_bytes;
    message->data = send->size_bytes ? send->data : NULL;
    message->call = send->call;
    message->mark = mark;
    message->send = send;
    message->receive = NULL;
    message->is_taken = send->mode == SEND_TO_PARTNER;
    if (G_UNLIKELY(message->is_taken)) {
        message->receive = send->partner;
        send->partner->message = message;
        send->partner->is_open = true;
    }
    message->transfer.handler = &handler;
    message->transfer.rail = send->rail;
    message->transfer.flow.tenancy = send->tenancy;
    message->transfer.kernel = send->kernel;
    bool same_node = send->rank->node == world.ranks[send->peer].node;
    message->protocol =
        costs_protocol(&world.stack, send->size_bytes, same_node, send->mode == SEND_SYNCHRONOUS);
    message->origin = send;
    send->message = send->last_sent = message;
    send->is_send = send->is_open = true;

    bool ends_now = send->mode == SEND_BUFFERED || message->protocol == PROTOCOL_EAGER ||
                    (message->protocol == PROTOCOL_IDEAL && send->mode != SEND_SYNCHRONOUS &&
                     (double)send->size_bytes <= world.stack.network.eager_limit_bytes);
    if (ends_now)
        keep_data(message);
    if (message->protocol == PROTOCOL_IDEAL) {
        announce(message);
    } else {
        count_moving(message, 1);
        dispatch(message, message->protocol == PROTOCOL_EAGER ? CARGO_EAGER : CARGO_ENVELOPE);
        ends_now &= send->mode == SEND_BUFFERED || message->transfer.backlog < SEND_QUEUE_DEPTH;
    }
    if (ends_now)
        finish(g_steal_pointer(&message->send), MPI_SUCCESS);
}

void mail_receive_claimed(Post *receive, Message *message)
{
    receive->is_send = false;
    receive->is_open = true;
    match(message, receive);
}

Message *mail_peek(Rank *rank, Envelope wanted)
{
    Slip *slip = mailbox_find_message(mailbox_of(rank->index), &wanted);
    return slip ? OWNER_OF(slip, Message, slip) : NULL;
}

void mail_receive(Post *receive)
{
    Message *message = mail_peek(receive->rank, receive->envelope);
    if (message) {
        mail_claim(message);
        mail_receive_claimed(receive, message);
        return;
    }
    receive->is_send = false;
    receive->is_open = true;
    receive->message = NULL;
    mailbox_add_receive(mailbox_of(receive->rank->index), &receive->slip);
}

Envelope mail_envelope(const Message *message)
{
    return message->envelope;
}

size_t mail_size_bytes(const Message *message)
{
    return message->size_bytes;
}

/* False if it has yet to arrive. */
static bool take_unasked(Message *message)
{
    bool has_arrived = message->is_unasked;
    if (has_arrived)
        mailbox_remove_message(mailbox_of(message->receiver), &message->slip);
    message->is_unasked = false;
    message->is_taken = true;
    return has_arrived;
}

void mail_claim(Message *message)
{
    take_unasked(message);
}

bool mail_recall(Post *send)
{
    /* Messages are reused and never freed, so an old pointer can be followed. */
    Message *message = send->last_sent;
    if (!message || message->origin != send || message->is_taken)
        return false;
    message->data = NULL;
    mail_withdraw(send);
    if (take_unasked(message))
        message_free(message);
    return true;
}

bool mail_cancel(Post *receive)
{
    if (!receive->is_open || receive->is_send || receive->message)
        return false;
    mailbox_remove_receive(mailbox_of(receive->rank->index), &receive->slip);
    receive->is_open = false;
    return true;
}

void mail_withdraw(Post *post)
{
    if (mail_hooks.forget)
        mail_hooks.forget(post);
    if (!post->is_open || mail_cancel(post))
        return;
    if (post->is_send)
        keep_data(post->message);
    *(post->is_send ? &post->message->send : &post->message->receive) = NULL;
    post->message = NULL;
    post->is_open = false;
}
