#include "sim/diagnosis/hangs.h"

#include "sim/diagnosis/job_errors.h"
#include "sim/diagnosis/suspects.h"

#include <math.h>
#include <string.h>

enum { MOST_FROZEN_NODES = 2, NONE = -1 };

static bool is_in_state(const RankStanding *rank, const char *state)
{
    return rank->state && g_str_equal(rank->state, state);
}

static bool waits(const RankStanding *rank)
{
    return rank->state && g_str_has_prefix(rank->state, "MPI_");
}

static bool waits_in_collective(const RankStanding *rank)
{
    return waits(rank) && !isnan(rank->sequence) && !is_in_state(rank, "MPI_Finalize");
}

/* The end of the last whole iteration. */
static double stopped_s(const AttemptTimings *attempt)
{
    return attempt_steady(attempt, attempt->steady->len - 1)->end_s;
}

static Suspect hang_of(const AttemptTimings *attempt, const char *target, const char *kind)
{
    return (Suspect){
        target, kind, stopped_s(attempt), attempt_end_s(attempt), GROUNDS_FAILURE, -stopped_s(attempt)};
}

static int count_of(GHashTable *counts, const void *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
}

static void count_up(GHashTable *counts, const void *key)
{
    g_hash_table_insert(counts, (void *)key, GINT_TO_POINTER(count_of(counts, key) + 1));
}

static bool blame_frozen(const AttemptTimings *attempt, int n_waiting, GArray *suspects)
{
    g_autoptr(GHashTable) outside = g_hash_table_new(NULL, NULL), residents = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < attempt->ranks->len; i++) {
        count_up(residents, attempt_rank(attempt, i)->node);
        if (is_in_state(attempt_rank(attempt, i), "outside"))
            count_up(outside, attempt_rank(attempt, i)->node);
    }
    if (g_hash_table_size(outside) == 0 || g_hash_table_size(outside) > MOST_FROZEN_NODES)
        return false;
    for (guint i = 0; i < attempt->ranks->len; i++) {
        const RankStanding *rank = attempt_rank(attempt, i);
        if (!is_in_state(rank, "outside"))
            continue;
        bool is_node = count_of(outside, rank->node) > 1 &&
                       count_of(outside, rank->node) == count_of(residents, rank->node);
        g_autofree char *target = is_node ? g_strdup(rank->node) : g_strdup_printf("rank%u", i);
        if (!suspects_find(suspects, target, "rank-freeze"))
            suspects_add(
                suspects, hang_of(attempt, target, "rank-freeze"),
                "Rank %u on %s is alive but makes no progress in MPI, while %d ranks wait in their calls.", i,
                rank->node, n_waiting);
    }
    return true;
}

static const char *meeting_of(const RankStanding *rank)
{
    g_autofree char *key = g_strdup_printf("%.0f %.0f", rank->communicator, rank->sequence);
    return g_intern_string(key);
}

static const char *call_of(const RankStanding *rank, const char *within)
{
    g_autofree char *key =
        waits_in_collective(rank)
            ? g_strdup_printf("%s %s %.0f %.0f", within, rank->last_call, rank->last_bytes, rank->n_members)
            : g_strdup(rank->state);
    return g_intern_string(key);
}

static const char *peers_of(const RankStanding *rank)
{
    g_autofree char *key = g_strdup_printf("pattern %u", rank->pattern);
    return g_intern_string(key);
}

static bool stands_alone(GHashTable *counts, const RankStanding *rank, const char *group, int least_size)
{
    return count_of(counts, group) >= least_size && count_of(counts, call_of(rank, group)) == 1;
}

static const char *count_key(const RankStanding *rank, double n_calls)
{
    g_autofree char *key = g_strdup_printf("%s after %.0f", call_of(rank, peers_of(rank)), n_calls);
    return g_intern_string(key);
}

/* All its peers that wait in the same call have made one call more on the way. */
static bool is_a_call_short(GHashTable *counts, const RankStanding *rank)
{
    int n_others = count_of(counts, call_of(rank, peers_of(rank))) - 1;
    return waits_in_collective(rank) && n_others >= 2 &&
           count_of(counts, count_key(rank, rank->n_calls + 1)) == n_others;
}

/* Above all a rank whose call differs from the rest of the same collective, then one that has left a call
 * out, then one in a call that none of its peers is in. */
static int oddness_of(GHashTable *counts, const RankStanding *rank)
{
    if (waits_in_collective(rank) && stands_alone(counts, rank, meeting_of(rank), 2))
        return 3;
    if (is_a_call_short(counts, rank))
        return 2;
    bool is_alone = stands_alone(counts, rank, peers_of(rank), 3) ||
                    stands_alone(counts, rank, g_intern_string("job"), 1);
    return is_alone && (waits_in_collective(rank) || is_in_state(rank, "MPI_Finalize"));
}

/* Of two that are equally odd, the one that has computed more has left a call out. */
static int find_odd_rank(const AttemptTimings *attempt)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < attempt->ranks->len; i++) {
        const RankStanding *rank = attempt_rank(attempt, i);
        const char *groups[] = {g_intern_string("job"), peers_of(rank), meeting_of(rank)};
        if (waits(rank))
            count_up(counts, count_key(rank, rank->n_calls));
        for (int group = 0; group < (waits_in_collective(rank) ? 3 : waits(rank) ? 2 : 0); group++) {
            count_up(counts, groups[group]);
            count_up(counts, call_of(rank, groups[group]));
        }
    }
    int odd = NONE, most = 0;
    for (guint i = 0; i < attempt->ranks->len; i++) {
        const RankStanding *rank = attempt_rank(attempt, i);
        int oddness = oddness_of(counts, rank);
        if (oddness > most ||
            (most && oddness == most && rank->outside_s > attempt_rank(attempt, odd)->outside_s)) {
            odd = (int)i;
            most = oddness;
        }
    }
    return odd;
}

static bool blame_mismatch(const AttemptTimings *attempt, GArray *suspects)
{
    int odd = find_odd_rank(attempt);
    if (odd == NONE)
        return false;
    const RankStanding *rank = attempt_rank(attempt, odd);
    g_autofree char *target = g_strdup_printf("rank%d", odd);
    g_autofree char *call =
        waits_in_collective(rank)
            ? g_strdup_printf("%s with %.0f bytes, call %.0f on a communicator of %.0f ranks",
                              rank->last_call, rank->last_bytes, rank->sequence, rank->n_members)
            : g_strdup(rank->state);
    suspects_add(suspects, hang_of(attempt, target, "mismatched-collective"),
                 "Rank %d on %s waits in %s, out of step with the other ranks.", odd, rank->node, call);
    return true;
}

static const JobError *first_error(const GArray *errors, int attempt)
{
    for (guint i = 0; i < errors->len; i++)
        if (g_array_index(errors, JobError, i).attempt == attempt)
            return &g_array_index(errors, JobError, i);
    return NULL;
}

void hangs_examine(const AttemptTimings *attempt, const GArray *errors, GArray *suspects)
{
    int n_waiting = 0;
    for (guint i = 0; i < attempt->ranks->len; i++)
        n_waiting += waits(attempt_rank(attempt, i));
    const JobError *error = first_error(errors, attempt->number);
    bool has_hung = n_waiting && (!error || strstr(error->text, "watchdog"));
    bool is_truncated = error && strstr(error->text, "MPI_ERR_TRUNCATE");
    bool is_cut_off =
        suspects_find(suspects, NULL, "link-down") || suspects_find(suspects, NULL, "black-hole") ||
        suspects_find(suspects, NULL, "switch-failure") || suspects_find(suspects, NULL, "node-crash");
    if (has_hung && blame_frozen(attempt, n_waiting, suspects))
        return;
    if (((has_hung && !is_cut_off) || is_truncated) && blame_mismatch(attempt, suspects))
        return;
    if (is_truncated)
        suspects_add(suspects, hang_of(attempt, error->target, "mismatched-collective"), "At %.4g s, %s.",
                     error->time_s, error->text);
    else if (has_hung && !is_cut_off)
        suspects_add(suspects,
                     (Suspect){"job", "hang", stopped_s(attempt), attempt_end_s(attempt), GROUNDS_SYMPTOM, 2},
                     "%d ranks were left waiting in MPI, and no one rank stands out. timings.csv ends with "
                     "each one's call.",
                     n_waiting);
}
