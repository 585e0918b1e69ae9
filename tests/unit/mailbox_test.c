#include "sim/mpi/messages/mailbox.h"

#include <criterion/criterion.h>
#include <glib.h>

enum { N_SLIPS = 20000 };

/* MPI's rule, on a plain list in order of coming. */
static Slip *first_match(GPtrArray *list, const Slip *comer, bool comer_receives)
{
    for (guint i = 0; i < list->len; i++) {
        Slip *listed = list->pdata[i];
        Envelope wanted = (comer_receives ? comer : listed)->envelope;
        Envelope sent = (comer_receives ? listed : comer)->envelope;
        if (wanted.context == sent.context && (wanted.source < 0 || wanted.source == sent.source) &&
            (wanted.tag < 0 || wanted.tag == sent.tag))
            return g_ptr_array_steal_index(list, i);
    }
    return NULL;
}

Test(mailbox, matches_as_a_plain_list_would)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) receives = g_ptr_array_new();
    g_autoptr(GPtrArray) messages = g_ptr_array_new();
    g_autofree Slip *slips = g_new(Slip, N_SLIPS);
    Mailbox box = {0};
    for (Slip *slip = slips; slip < slips + N_SLIPS; slip++) {
        bool receives_now = g_rand_double(random) < ((slip - slips) / 1000 % 2 ? 0.8 : 0.2);
        int lowest = receives_now ? MAIL_ANY : 0;
        slip->envelope = (Envelope){g_rand_int_range(random, 0, 2), g_rand_int_range(random, lowest, 12),
                                    g_rand_int_range(random, lowest, 6)};
        Slip *found = (receives_now ? mailbox_find_message : mailbox_find_receive)(&box, &slip->envelope);
        if (found != first_match(receives_now ? messages : receives, slip, receives_now))
            cr_assert_fail("slip %td is matched otherwise", slip - slips);
        if (found) {
            (receives_now ? mailbox_remove_message : mailbox_remove_receive)(&box, found);
        } else {
            (receives_now ? mailbox_add_receive : mailbox_add_message)(&box, slip);
            g_ptr_array_add(receives_now ? receives : messages, slip);
        }
    }
    cr_assert_eq(box.messages.count, messages->len);
    cr_assert_gt(box.messages.mask, 0);
}
