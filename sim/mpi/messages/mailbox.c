#include "sim/mpi/messages/mailbox.h"

#include <glib.h>

enum { SLIPS_A_BIN = 4, GROWTH = 8 };

static inline void chain_append(Slip **first, Chain chain, Slip *slip)
{
    Slip *head = *first ? *first : (*first = slip->previous[chain] = slip);
    slip->previous[chain] = head->previous[chain];
    slip->previous[chain]->next[chain] = slip;
    slip->next[chain] = head;
    head->previous[chain] = slip;
}

static inline void chain_remove(Slip **first, Chain chain, Slip *slip)
{
    slip->previous[chain]->next[chain] = slip->next[chain];
    slip->next[chain]->previous[chain] = slip->previous[chain];
    if (*first == slip)
        *first = slip->next[chain] == slip ? NULL : slip->next[chain];
}

static inline bool fits(const Envelope *wanted, const Envelope *sent)
{
    return wanted->context == sent->context &&
           (wanted->source == sent->source || wanted->source == MAIL_ANY) &&
           (wanted->tag == sent->tag || wanted->tag == MAIL_ANY);
}

/* One of the two envelopes is each slip's own, and the other is given. */
static inline Slip *chain_find(Slip *first, Chain chain, const Envelope *wanted, const Envelope *sent)
{
    for (Slip *slip = first; slip; slip = slip->next[chain] == first ? NULL : slip->next[chain])
        if (fits(wanted ? wanted : &slip->envelope, sent ? sent : &slip->envelope))
            return slip;
    return NULL;
}

static inline bool has_wildcard(const Envelope *envelope)
{
    return envelope->source == MAIL_ANY || envelope->tag == MAIL_ANY;
}

static inline Slip **bin_of(Rack *rack, const Envelope *envelope)
{
    if (!rack->bins)
        return &rack->only_bin;
    uint64_t key = ((uint64_t)envelope->tag << 32 | (uint32_t)envelope->source) ^ (uint64_t)envelope->context
                                                                                      << 20;
    return &rack->bins[(key * 0x9e3779b97f4a7c15U) >> (32 + __builtin_clz(rack->mask))];
}

static void grow(Rack *rack)
{
    Rack old = *rack;
    rack->mask = GROWTH * (old.mask + 1) - 1;
    rack->bins = g_new0(Slip *, rack->mask + 1);
    for (uint32_t i = 0; i <= old.mask; i++) {
        for (Slip **bin = old.bins ? &old.bins[i] : &old.only_bin; *bin;) {
            Slip *slip = *bin;
            chain_remove(bin, IN_BIN, slip);
            chain_append(bin_of(rack, &slip->envelope), IN_BIN, slip);
        }
    }
    g_free(old.bins);
}

static inline void put_in_bin(Rack *rack, Slip *slip)
{
    if (G_UNLIKELY(++rack->count > SLIPS_A_BIN * (rack->mask + 1)))
        grow(rack);
    chain_append(bin_of(rack, &slip->envelope), IN_BIN, slip);
}

static inline void take_from_bin(Rack *rack, Slip *slip)
{
    rack->count--;
    chain_remove(bin_of(rack, &slip->envelope), IN_BIN, slip);
}

void mailbox_add_receive(Mailbox *box, Slip *receive)
{
    receive->number = box->n_posted++;
    if (has_wildcard(&receive->envelope))
        chain_append(&box->receives.in_order, IN_ORDER, receive);
    else
        put_in_bin(&box->receives, receive);
}

void mailbox_remove_receive(Mailbox *box, Slip *receive)
{
    if (has_wildcard(&receive->envelope))
        chain_remove(&box->receives.in_order, IN_ORDER, receive);
    else
        take_from_bin(&box->receives, receive);
}

Slip *mailbox_find_receive(Mailbox *box, const Envelope *sent)
{
    Slip *exact = chain_find(*bin_of(&box->receives, sent), IN_BIN, NULL, sent);
    Slip *wild = chain_find(box->receives.in_order, IN_ORDER, NULL, sent);
    return !wild || (exact && (int32_t)(exact->number - wild->number) < 0) ? exact : wild;
}

void mailbox_add_message(Mailbox *box, Slip *message)
{
    put_in_bin(&box->messages, message);
    chain_append(&box->messages.in_order, IN_ORDER, message);
}

void mailbox_remove_message(Mailbox *box, Slip *message)
{
    take_from_bin(&box->messages, message);
    chain_remove(&box->messages.in_order, IN_ORDER, message);
}

Slip *mailbox_find_message(Mailbox *box, const Envelope *wanted)
{
    if (has_wildcard(wanted))
        return chain_find(box->messages.in_order, IN_ORDER, wanted, NULL);
    return chain_find(*bin_of(&box->messages, wanted), IN_BIN, wanted, NULL);
}
