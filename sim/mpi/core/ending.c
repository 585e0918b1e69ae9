#include "sim/mpi/core/ending.h"

#include "sim/mpi/core/failures.h"
#include "sim/mpi/core/polling.h"
#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"

#include <math.h>
#include <stdlib.h>

/* Long enough for the other ranks to print their last words. */
#define KILL_DELAY_S 1e-3
enum { MOST_WAITERS_NAMED = 8 };

static struct {
    Timer timer;
    double due_s;
    Ending ending;
    char *who, *why;
} verdict;

static double failed_s = INFINITY;

void ending_note_failure(double time_s)
{
    failed_s = MIN(failed_s, time_s);
}

double ending_detection_s(void)
{
    return MAX(0, world_now_s() - failed_s);
}

void ending_now(Ending ending, const char *who, const char *why)
{
    g_autofree char *explained =
        g_strconcat(why, *why && world.mistakes->len ? ". " : "", world.mistakes->str, NULL);
    if (ending == ENDING_ABORTED || ending == ENDING_CRASHED)
        record_event(world.recorder, world_now_s(), "abort", who, "%s", explained);
    world.conclude(ending, who, explained);
    abort();
}

static void kill_job(Timer *timer)
{
    (void)timer;
    ending_now(verdict.ending, verdict.who, verdict.why);
}

void ending_schedule(double delay_s, Ending ending, const Rank *rank, const char *format, ...)
{
    ending_note_failure(world_now_s());
    double due_s = world_now_s() + delay_s;
    if (verdict.why && verdict.due_s <= due_s)
        return;
    g_free(verdict.who);
    g_free(verdict.why);
    va_list arguments;
    va_start(arguments, format);
    verdict.why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    verdict.who = g_strdup_printf("rank%d", rank->index);
    verdict.ending = ending;
    verdict.due_s = due_s;
    verdict.timer.fire = kill_job;
    events_set(world.events, &verdict.timer, due_s);
}

static void blame(const Rank *rank, double delay_s, Ending ending, const char *what)
{
    ending_schedule(delay_s, ending, rank, "rank %d on %s %s", rank->index, rank->host_name, what);
}

void ending_lose_rank(Rank *rank, double delay_s, Ending ending, const char *what)
{
    if (rank->life > RANK_ALIVE)
        return;
    rank_stop(rank, RANK_DEAD);
    if (!failures_report(rank, delay_s, what))
        blame(rank, delay_s, ending, what);
}

static void reach_own_end(Rank *rank, Ending ending, const char *what)
{
    if (rank->life == RANK_LOADING)
        ending_now(ending, rank->host_name, what);
    rank_settle(rank);
}

static _Noreturn void fail_self(Rank *rank, Ending ending, const char *what)
{
    reach_own_end(rank, ending, what);
    ending_lose_rank(rank, KILL_DELAY_S, ending, what);
    scheduler_park_for_ever(rank);
}

void ending_abort(Rank *rank, const char *what)
{
    reach_own_end(rank, ENDING_ABORTED, what);
    rank_stop(rank, RANK_DEAD);
    blame(rank, KILL_DELAY_S, ENDING_ABORTED, what);
    scheduler_park_for_ever(rank);
}

static char *describe_signal(const Rank *rank, int signal_number)
{
    return g_strdup_printf("died of signal %d (%s)%s%s", signal_number, sigdescr_np(signal_number),
                           rank->call ? " in " : "", rank->call ? rank->call : "");
}

void ending_crash_now(Rank *rank, int signal_number)
{
    g_autofree char *what = describe_signal(rank, signal_number);
    ending_lose_rank(rank, KILL_DELAY_S, ENDING_CRASHED, what);
}

void rank_die(Rank *rank, int signal_number)
{
    fail_self(rank, ENDING_CRASHED, describe_signal(rank, signal_number));
}

void rank_exit(Rank *rank, int status)
{
    if (rank->phase == MPI_STARTED || (status && rank->phase == MPI_NOT_STARTED) ||
        rank->life == RANK_LOADING)
        fail_self(rank, ENDING_ABORTED,
                  g_strdup_printf("exited with status %d%s", status,
                                  rank->phase == MPI_STARTED ? " without calling MPI_Finalize" : ""));
    rank_settle(rank);
    if (status)
        ending_schedule(1, ENDING_ABORTED, rank, "rank %d on %s exited with status %d", rank->index,
                        rank->host_name, status);
    rank_stop(rank, RANK_FINISHED);
    scheduler_park_for_ever(rank);
}

void rank_refuse(Rank *rank, const char *what)
{
    ending_now(ENDING_REFUSED, g_strdup_printf("rank%d", rank->index),
               g_strdup_printf("rank %d needs %s, which Faultline does not model", rank->index, what));
}

static void describe_rank(const Rank *rank, GString *text)
{
    g_string_append_printf(text, "; rank %d ", rank->index);
    if (rank->life != RANK_ALIVE) {
        g_string_append(text, rank->life == RANK_DEAD ? "is dead" : "has exited");
    } else if (!rank->blocked || !rank->awaited.describe || timer_is_set(&rank->work)) {
        g_string_append(text, "is computing");
    } else {
        g_string_append_printf(text, "waits in %s ", rank->call);
        rank->awaited.describe(rank->awaited.subject, text);
    }
}

/* The odd ones out are the likely culprits, so ranks in the least common calls are named first. */
static int compare_by_company(const void *a, const void *b, void *company)
{
    const Rank *first = *(Rank *const *)a;
    const Rank *second = *(Rank *const *)b;
    return GPOINTER_TO_INT(g_hash_table_lookup(company, first->call)) -
           GPOINTER_TO_INT(g_hash_table_lookup(company, second->call));
}

void ending_hang(const char *cause)
{
    ending_note_failure(polling_last_progress_s());
    g_autoptr(GHashTable) company = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ranks = g_ptr_array_new();
    for (Rank *rank = world.ranks; rank < world.ranks + world.n_ranks; rank++) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(company, rank->call));
        g_hash_table_insert(company, (void *)rank->call, GINT_TO_POINTER(count + 1));
        g_ptr_array_add(ranks, rank);
    }
    g_ptr_array_sort_with_data(ranks, compare_by_company, company);
    GString *text = g_string_new(cause);
    for (guint i = 0; i < MIN(ranks->len, MOST_WAITERS_NAMED); i++)
        describe_rank(ranks->pdata[i], text);
    if (ranks->len > MOST_WAITERS_NAMED)
        g_string_append_printf(text, "; and %u more", ranks->len - MOST_WAITERS_NAMED);
    ending_now(ENDING_HUNG, g_strdup_printf("rank%d", ((Rank *)ranks->pdata[0])->index), text->str);
}

void ending_check_idle(void)
{
    bool any_dead = false;
    for (int i = 0; i < world.n_ranks && !any_dead; i++)
        any_dead = world.ranks[i].life == RANK_DEAD;
    if (verdict.why && any_dead)
        return;
    if (verdict.why)
        kill_job(NULL);
    if (world.n_running == 0)
        ending_now(ENDING_FINISHED, "", "");
    /* Shortcuts may hold ranks that have messages yet to send. */
    tenants_disturb_all(fabric_flows(world.fabric));
    if (world.events->n_foreground == 0)
        ending_hang("no rank can go on");
}

static void exceed_time_limit(Timer *timer)
{
    (void)timer;
    ending_hang("the job passed its time_limit");
}

void ending_set_time_limit(double time_s)
{
    static Timer limit = {exceed_time_limit, .background = true};
    events_set(world.events, &limit, time_s);
}
