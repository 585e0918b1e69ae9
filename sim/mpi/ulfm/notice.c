#include "sim/mpi/ulfm/notice.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/world.h"

enum { NOTICE_BYTES = 32 };

typedef struct {
    Transfer transfer;
    Courier *courier;
    int member, content;
} Notice;

void *courier_new(const Courier *fields, size_t size_bytes)
{
    Courier *courier = g_rc_box_alloc0(size_bytes);
    *courier = *fields;
    courier->team->references++;
    return courier;
}

void *courier_ref(Courier *courier)
{
    return g_rc_box_acquire(courier);
}

static void clear_courier(void *data)
{
    Courier *courier = data;
    if (courier->clear)
        courier->clear(courier);
    team_unref(courier->team);
}

void courier_unref(Courier *courier)
{
    g_rc_box_release_full(courier, clear_courier);
}

static void discard(Notice *notice)
{
    courier_unref(notice->courier);
    g_free(notice);
}

static void arrived(Transfer *transfer)
{
    Notice *notice = OWNER_OF(transfer, Notice, transfer);
    if (world.ranks[transfer->to].life != RANK_DEAD)
        notice->courier->arrived(notice->courier, notice->member, notice->content);
    discard(notice);
}

static void failed(Transfer *transfer, const char *reason)
{
    Rank *sender = &world.ranks[transfer->from];
    if (sender->life == RANK_ALIVE && !failures_lose_connection(sender, &world.ranks[transfer->to], reason)) {
        g_autofree char *what = g_strconcat("got ", reason, " in an agreement or a revocation", NULL);
        ending_lose_rank(sender, 0, ENDING_ABORTED, what);
    }
    discard(OWNER_OF(transfer, Notice, transfer));
}

void notice_send(Courier *courier, int from, int to, int content)
{
    static const TransferHandler handler = {arrived, failed};
    const int *members = courier->team->members;
    if (world.ranks[members[from]].life == RANK_DEAD)
        return;
    Notice *notice = g_new(Notice, 1);
    *notice = (Notice){{.handler = &handler,
                        .from = members[from],
                        .to = members[to],
                        .rail = -1,
                        .cargo = CARGO_EAGER,
                        .size_bytes = NOTICE_BYTES},
                       courier_ref(courier),
                       to,
                       content};
    world.sent_bytes += NOTICE_BYTES;
    transport_send(world.transport, &notice->transfer);
}
