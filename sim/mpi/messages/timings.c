#include "sim/mpi/messages/timings.h"

#include "sim/base/units.h"
#include "sim/detection/iterations.h"
#include "sim/mpi/core/world.h"

#include <math.h>

#define COLUMNS                                                                           \
    "rank\tnode\twindow_s\titerations\tperiod\toutside_s\tcalls\tbytes\tpattern\tstate\t" \
    "last_call\tlast_bytes\tcommunicator\tmembers\tsequence"
#define LEAST_TIMEOUT_PER_RANK_S 1e-3

/* Windows double in length after so many rows, so the file grows with the logarithm of the run's length. */
enum { ROWS_PER_DOUBLING = 4096, MOST_WINDOWS_PER_DOUBLING = 256, RANKS_PER_FIRST_STRIDE = 256, DIGITS = 7 };

typedef struct {
    uint64_t pattern; /* two bits for each kind of call in the window */
    uint64_t n_calls, bytes;
    double outside_before_s;
    const char *last_call;
    uint64_t last_bytes, sequence;
    uint32_t context;
    int n_members; /* 0 after a point-to-point call */
} Tally;

static void close_overdue_window(Timer *timer);

static TimingsWatcher watcher;
static Tally *tallies;
static Iterations iterations;
static struct {
    double job_start_s, start_s;
    int n_iterations, stride, n_at_stride;
    Timer overdue;
} window = {.overdue = {close_overdue_window, .background = true}};

static void open_window(void)
{
    double now_s = world_now_s(), age_s = now_s - window.job_start_s;
    double timeout_s = fmax(age_s * fmax(0.1, (double)world.n_ranks / RANKS_PER_FIRST_STRIDE),
                            world.n_ranks * LEAST_TIMEOUT_PER_RANK_S);
    if (window.n_iterations)
        timeout_s = fmax(timeout_s, 4 * (now_s - window.start_s));
    window.start_s = now_s;
    window.n_iterations = 0;
    events_set(world.events, &window.overdue, now_s + timeout_s);
}

void timings_watch(TimingsWatcher new_watcher)
{
    watcher = new_watcher;
}

void timings_start(void)
{
    if (world.runtime->timings == TIMINGS_OFF)
        return;
    bool is_full = world.runtime->timings == TIMINGS_FULL;
    tallies = g_new0(Tally, world.n_ranks);
    window.job_start_s = world_now_s();
    window.stride = is_full ? 1 : MAX(1, world.n_ranks / RANKS_PER_FIRST_STRIDE);
    record(world.recorder, (Record){RECORD_COLUMNS, .name = "timings", .text = COLUMNS});
    if (is_full)
        record(world.recorder, (Record){RECORD_COLUMNS, .name = "call_trace",
                                        .text = "rank\tcall\tstart_s\tcommunicator\tmembers"});
    open_window();
}

static Tally *count_call(const Request *request, uint64_t kind, size_t size_bytes)
{
    Tally *tally = &tallies[request->comm->owner->index];
    uint64_t mixed = (kind * 0x9E3779B97F4A7C15U + size_bytes) * 0xBF58476D1CE4E5B9U;
    tally->pattern |= (uint64_t)1 << (mixed >> 58) | (uint64_t)1 << (mixed >> 52 & 63);
    tally->n_calls++;
    tally->bytes += size_bytes;
    tally->last_call = request->call;
    tally->last_bytes = size_bytes;
    tally->context = request->comm->team->context;
    return tally;
}

void timings_note_collective(const Request *request, uint64_t number, Operation operation, size_t size_bytes)
{
    if (!tallies)
        return;
    int n_members = request->comm->team->size;
    Tally *tally = count_call(request, 2 * ((uint64_t)n_members * COLL_COUNT + operation), size_bytes);
    tally->n_members = n_members;
    tally->sequence = number + 1;
    if (G_UNLIKELY(watcher.collective))
        watcher.collective(request->comm, size_bytes);
}

void timings_note_exchange(const Request *request, int peer, size_t size_bytes)
{
    if (tallies)
        count_call(request, 2 * (uint64_t)(peer < 0 ? 0 : peer - request->comm->rank) + 1, size_bytes)
            ->n_members = 0;
}

/* A rank that an error aborted in its own call has its last word; one that was killed has none. */
static bool has_aborted(const Rank *rank)
{
    return rank->life == RANK_DEAD && !rank->blocked && rank->call;
}

static void append_standing(GString *row, const Rank *rank, const Tally *tally)
{
    bool waits = has_aborted(rank) || (rank->blocked && rank_is_settled(rank) && rank->call);
    g_string_append(row, rank->life == RANK_FINISHED ? "finished" : waits ? rank->call : "outside");
    if (!waits || !tally->last_call) {
        g_string_append(row, "\t\t\t\t\t");
        return;
    }
    g_string_append_printf(row, "\t%s\t%" G_GUINT64_FORMAT "\t%u\t", tally->last_call, tally->last_bytes,
                           tally->context);
    if (tally->n_members)
        g_string_append_printf(row, "%d\t%" G_GUINT64_FORMAT, tally->n_members, tally->sequence);
    else
        g_string_append_c(row, '\t');
}

static void write_window(bool is_last)
{
    g_autofree char *shared =
        g_strdup_printf("%s\t%d\t%u", number_format_digits(world_now_s() - window.start_s, DIGITS + 2).text,
                        window.n_iterations, iterations.period);
    g_autoptr(GString) row = g_string_new(NULL);
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        if (rank->life == RANK_DEAD && !(is_last && has_aborted(rank)))
            continue;
        Tally *tally = &tallies[rank->index];
        rank_account(rank);
        g_string_printf(row, "%d\t%s\t%s\t%s\t%" G_GUINT64_FORMAT "\t%" G_GUINT64_FORMAT "\t%u\t",
                        rank->index, rank->host_name, shared,
                        number_format_digits(rank->compute_s - tally->outside_before_s, DIGITS).text,
                        tally->n_calls, tally->bytes, (guint)(tally->pattern % 999983));
        if (is_last)
            append_standing(row, rank, tally);
        else
            g_string_append(row, "\t\t\t\t\t");
        record(world.recorder,
               (Record){RECORD_ROW, .time_s = world_now_s(), .name = "timings", .text = row->str});
        tally->outside_before_s = rank->compute_s;
        tally->pattern = tally->n_calls = tally->bytes = 0;
    }
}

static void close_overdue_window(Timer *timer G_GNUC_UNUSED)
{
    write_window(false);
    open_window();
}

/* Iterations are those of the collectives that span most of the job: smaller groups repeat within one. */
void timings_note_beat(const Comm *comm, uint32_t signature)
{
    if (!tallies || 2 * comm->team->size <= world.n_ranks || !iterations_note(&iterations, signature))
        return;
    if (watcher.iteration_end)
        watcher.iteration_end();
    if (++window.n_iterations < window.stride) {
        /* Iterations go on, so the window may end with one of them. */
        events_set(world.events, &window.overdue,
                   world_now_s() + 4 * (world_now_s() - window.job_start_s) +
                       world.n_ranks * LEAST_TIMEOUT_PER_RANK_S);
        return;
    }
    write_window(false);
    open_window();
    int n_per_doubling = CLAMP(ROWS_PER_DOUBLING / world.n_ranks, 1, MOST_WINDOWS_PER_DOUBLING);
    if (world.runtime->timings != TIMINGS_FULL && ++window.n_at_stride == n_per_doubling) {
        window.n_at_stride = 0;
        window.stride *= 2;
    }
}

void timings_trace(const Request *request)
{
    const Comm *comm = request->comm;
    if (!request->call || !isfinite(request->started_s))
        return;
    g_autofree char *row = g_strdup_printf("%d\t%s\t%s\t%u\t%d", comm->owner->index, request->call,
                                           number_format_digits(request->started_s, 12).text,
                                           comm->team->context, comm->team->size);
    record(world.recorder, (Record){RECORD_ROW, .time_s = world_now_s(), .name = "call_trace", .text = row});
}

void timings_conclude(void)
{
    if (tallies)
        write_window(true);
}
