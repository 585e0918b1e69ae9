#include "sim/live/launcher/merger.h"

#include "sim/live/launcher/totals.h"
#include "sim/live/live.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

/* A shared file system may show one rank's records this much later than another's. */
#define HOLD_BACK_S 1.0

typedef struct {
    off_t offset;
    GByteArray *unread;
} Tail;

typedef struct {
    Record record; /* owns its strings */
    int rank;
} Heard;

struct Merger {
    int n_ranks, n_heard;
    Recorder *out;
    Tail *tails;
    GPtrArray *waiting; /* Heard */
    Totals *totals;
    GHashTable *started, *ended; /* faults, of which every rank may tell */
    int step;
    double time_s;
    Heard *cause;
};

static void heard_free(Heard *heard)
{
    g_free((char *)heard->record.name);
    g_free((char *)heard->record.target);
    g_free((char *)heard->record.text);
    g_free(heard);
}

Merger *merger_new(int n_ranks, double start_s, Recorder *out)
{
    Merger *merger = g_new(Merger, 1);
    *merger = (Merger){n_ranks,
                       0,
                       out,
                       g_new0(Tail, n_ranks),
                       g_ptr_array_new(),
                       totals_new(n_ranks),
                       g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL),
                       -1,
                       start_s};
    return merger;
}

void merger_free(Merger *merger)
{
    for (int rank = 0; rank < merger->n_ranks; rank++)
        g_clear_pointer(&merger->tails[rank].unread, g_byte_array_unref);
    g_free(merger->tails);
    g_ptr_array_unref(merger->waiting);
    totals_free(merger->totals);
    g_hash_table_unref(merger->started);
    g_hash_table_unref(merger->ended);
    g_clear_pointer(&merger->cause, heard_free);
    g_free(merger);
}

static void hear(Merger *merger, int rank, Record item)
{
    merger->time_s = fmax(merger->time_s, item.time_s);
    if (totals_take(merger->totals, rank, &item))
        return;
    item.name = g_strdup(item.name);
    item.target = g_strdup(item.target);
    item.text = g_strdup(item.text);
    g_ptr_array_add(merger->waiting, g_memdup2(&(Heard){item, rank}, sizeof(Heard)));
}

/* The file is opened afresh each time, which is what makes NFS show what another host has written. */
static void read_rank(Merger *merger, int rank)
{
    g_autofree char *path = g_strdup_printf(LIVE_RECORDS_FILE, rank);
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        return;
    Tail *tail = &merger->tails[rank];
    if (!tail->unread) {
        tail->unread = g_byte_array_new();
        merger->n_heard++;
    }
    guint8 bytes[1 << 16];
    for (ssize_t got; (got = pread(fd, bytes, sizeof bytes, tail->offset)) > 0; tail->offset += got)
        g_byte_array_append(tail->unread, bytes, (guint)got);
    close(fd);
    guint used = 0;
    Record item;
    for (gssize length;
         (length = record_decode(tail->unread->data + used, tail->unread->len - used, &item)) > 0;
         used += (guint)length)
        hear(merger, rank, item);
    g_byte_array_remove_range(tail->unread, 0, used);
}

static bool is_news(Merger *merger, const Record *item)
{
    switch (item->kind) {
    case RECORD_FAULT_START:
        return g_hash_table_add(merger->started, GINT_TO_POINTER(item->index));
    case RECORD_FAULT_END:
        return g_hash_table_add(merger->ended, GINT_TO_POINTER(item->index));
    case RECORD_STEP:
        if (item->index == merger->step)
            return false;
        merger->step = item->index;
        return true;
    default:
        return item->kind != RECORD_END;
    }
}

/* The sort is stable, so a step stays just ahead of its line. */
static int compare_heard(const void *a, const void *b)
{
    const Heard *first = *(Heard *const *)a, *second = *(Heard *const *)b;
    if (first->record.time_s != second->record.time_s)
        return first->record.time_s < second->record.time_s ? -1 : 1;
    return first->rank - second->rank;
}

static void pass_on(Merger *merger, double hold_back_s)
{
    for (int rank = 0; rank < merger->n_ranks; rank++)
        read_rank(merger, rank);
    g_ptr_array_sort(merger->waiting, compare_heard);
    guint n_passed = 0;
    for (; n_passed < merger->waiting->len; n_passed++) {
        Heard *heard = merger->waiting->pdata[n_passed];
        if (heard->record.time_s > merger->time_s - hold_back_s)
            break;
        if (is_news(merger, &heard->record))
            record(merger->out, heard->record);
        if (heard->record.kind == RECORD_END && !merger->cause)
            merger->cause = heard;
        else
            heard_free(heard);
    }
    g_ptr_array_remove_range(merger->waiting, 0, n_passed);
}

void merger_poll(Merger *merger)
{
    pass_on(merger, HOLD_BACK_S);
}

void merger_finish(Merger *merger)
{
    pass_on(merger, 0);
    totals_record(merger->totals, merger->out, merger->time_s);
}

double merger_time_s(const Merger *merger)
{
    return merger->time_s;
}

int merger_ranks_heard(const Merger *merger)
{
    return merger->n_heard;
}

const Record *merger_cause(const Merger *merger)
{
    return merger->cause ? &merger->cause->record : NULL;
}
