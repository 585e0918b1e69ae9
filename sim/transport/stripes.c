#include "sim/transport/stripes.h"

typedef struct {
    Transfer *whole;
    int n_open;
    char *failure; /* the first */
    Transfer parts[];
} Stripes;

static void part_ended(Transfer *part, const char *failure)
{
    Stripes *stripes = OWNER_OF(part - part->stripe, Stripes, parts);
    Transfer *whole = stripes->whole;
    if (!stripes->failure)
        stripes->failure = g_strdup(failure);
    if (--stripes->n_open)
        return;
    whole->start_s = part->start_s;
    whole->flow.started_s = part->flow.started_s;
    whole->drained_s = part->drained_s;
    whole->arrival_s = part->arrival_s;
    g_autofree char *reason = stripes->failure;
    g_free(stripes);
    if (reason)
        whole->handler->failed(whole, reason);
    else
        whole->handler->arrived(whole);
}

static void part_arrived(Transfer *part)
{
    part_ended(part, NULL);
}

Transfer *stripes_new(Transfer *whole, int count)
{
    static const TransferHandler handler = {part_arrived, part_ended};
    Stripes *stripes = g_malloc(sizeof *stripes + count * sizeof(Transfer));
    *stripes = (Stripes){whole, count};
    for (int i = 0; i < count; i++)
        stripes->parts[i] = (Transfer){&handler,      whole->from,  whole->to,
                                       whole->rail,   whole->cargo, whole->size_bytes,
                                       whole->kernel, .stripe = i,  .flow.tenancy = whole->flow.tenancy};
    return stripes->parts;
}
