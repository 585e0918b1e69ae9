/* A rank's receives that wait for messages and its messages that wait for receives. Each is found in MPI's
 * order, and, unless wildcards are in play, in a time that does not grow with their number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAIL_ANY = -1 };

typedef struct {
    uint32_t context;
    int source; /* in the communicator; a receive may say MAIL_ANY */
    int tag;    /* likewise */
} Envelope;

typedef enum { IN_BIN, IN_ORDER, N_CHAINS } Chain;

/* Embedded in a receive or a message. Chains are rings. */
typedef struct Slip {
    Envelope envelope;
    uint32_t number; /* of a receive, in order of posting */
    struct Slip *next[N_CHAINS], *previous[N_CHAINS];
} Slip;

typedef struct {
    Slip **bins; /* NULL while `only_bin` serves */
    Slip *only_bin;
    Slip *in_order; /* every message; of the receives, those with wildcards, which are in no bin */
    uint32_t mask, count;
} Rack;

/* Zeroed, it is empty. */
typedef struct {
    Rack receives, messages;
    uint32_t n_posted;
} Mailbox;

void mailbox_add_receive(Mailbox *box, Slip *receive);
void mailbox_remove_receive(Mailbox *box, Slip *receive);

/* The earliest receive that takes such a message, or NULL. */
Slip *mailbox_find_receive(Mailbox *box, const Envelope *sent);

void mailbox_add_message(Mailbox *box, Slip *message);
void mailbox_remove_message(Mailbox *box, Slip *message);

/* The earliest message that such a receive takes, or NULL. */
Slip *mailbox_find_message(Mailbox *box, const Envelope *wanted);
