/* Matches sends with receives and moves their bytes over the transport. Everything here acts at the present
 * time. */
#pragma once

#include "collectives/schedule.h"
#include "sim/fabric/tenant.h"
#include "sim/mpi/core/rank.h"
#include "sim/mpi/messages/mailbox.h"

#include <stdint.h>

/* Each communicator has one context for the program's messages and others for our own. */
typedef enum { TRAFFIC_PROGRAM, TRAFFIC_COLLECTIVE, TRAFFIC_NEIGHBOURS, TRAFFIC_COUNT } Traffic;

typedef enum { SEND_STANDARD, SEND_SYNCHRONOUS, SEND_BUFFERED, SEND_TO_PARTNER } SendMode;

typedef struct Message Message;

/* How the first part of a message travelled: its envelope or, if it is eager, all of it. */
typedef struct {
    double due_s;     /* the sender had it ready */
    double wire_s;    /* how long its bytes took to leave */
    double drained_s; /* the last had left */
    double announced_s;
} Passage;

/* One side of a message. Embedded in its owner, who sets the fields down to `step`. */
typedef struct Post {
    /* Called once, perhaps from within mail_send or mail_receive; never for a dead rank or a withdrawn post.
     */
    void (*done)(struct Post *post);
    Rank *rank;
    union {
        Envelope envelope; /* a receive's becomes its message's */
        Slip slip;
    };
    int peer; /* a send's destination, as a rank of the world */
    int rail; /* or -1 */
    GpuKernel kernel;
    SendMode mode;
    void *data;        /* NULL: the bytes are timed but not moved */
    size_t size_bytes; /* a receive's becomes the number received */
    const char *call;
    Tenancy tenancy;      /* of a send */
    Passage *passage;     /* optional: filled in for a receive whose message has a tenant */
    struct Post *partner; /* with SEND_TO_PARTNER: a new receive, which is neither posted nor matched */
    int step;             /* travels with the message */

    int error;
    bool is_send, is_open;
    Message *message, *last_sent;
} Post;

/* Faults set these when they first need them. */
typedef struct {
    /* A message has reached its receiver. If true, the hook keeps it from matching until mail_admit. */
    bool (*detain)(Message *message, int sender, int receiver, void *mark);
    /* A post has ended. If true, its owner is not told until mail_resume. */
    bool (*hold)(Post *post);
    void (*forget)(Post *post); /* it is withdrawn */
} MailHooks;

extern __attribute__((visibility("hidden"))) MailHooks mail_hooks;

void mail_admit(Message *message);
void mail_resume(Post *post);

/* A second message like a detained one, with its own data and no sender to tell. */
Message *mail_copy(const Message *message);

/* `mark` is for the hooks. */
void mail_send_marked(Post *send, void *mark);

static inline void mail_send(Post *send)
{
    mail_send_marked(send, NULL);
}

void mail_receive(Post *receive);

/* The earliest message that has reached `rank` unasked and fits `wanted`, or NULL. */
Message *mail_peek(Rank *rank, Envelope wanted);
Envelope mail_envelope(const Message *message);
size_t mail_size_bytes(const Message *message);

/* For matched probes: takes a peeked message out of matching, and later receives it. */
void mail_claim(Message *message);
void mail_receive_claimed(Post *receive, Message *message);

/* Withdraws a receive that no message has matched. False if it is too late. */
bool mail_cancel(Post *receive);

/* Takes back a send that no receive or matched probe has met. False if it is too late.
 */
bool mail_recall(Post *send);

/* The owner gives the post up; its buffer is not touched again. */
void mail_withdraw(Post *post);
