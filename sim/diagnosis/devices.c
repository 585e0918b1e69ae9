/* Each rank is held against its peers, the ranks that make the same calls, window by window. Whatever slows
 * them all alike cancels out. */
#include "sim/diagnosis/devices.h"

#include "sim/detection/excess.h"
#include "sim/detection/median.h"
#include "sim/diagnosis/suspects.h"

#include <math.h>

#define MAD_TO_DEVIATION 1.4826
#define LEAST_NOISE 0.002
#define UNEVEN_LOG_RATIO 0.085
#define LEAST_COST_SHARE 0.02     /* of the elapsed time */
#define LEAST_UNSTEADY_SHARE 0.25 /* without iterations, a shorter excess may be a burst of requests */
#define PAUSE_ITERATIONS 5.0
#define LEAST_PAUSE_S 0.5
enum { EARLY_WINDOWS = 5, RANKS_PER_UNEVEN = 4, LEAST_CALLS_AS_WORK = 6, LEAST_DOUBTFUL = 3 };

/* Tables have a row for each rank and a column for each steady window. */
typedef struct {
    const AttemptTimings *attempt;
    int n_ranks, n_windows;
    double *outside_s, *n_calls, *log_ratios;
    double *weights;
    guint *patterns;
} Profile;

static void profile_clear(Profile *profile)
{
    g_free(profile->outside_s);
    g_free(profile->n_calls);
    g_free(profile->log_ratios);
    g_free(profile->weights);
    g_free(profile->patterns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

static double *row_of(const Profile *profile, double *table, int rank)
{
    return table + (size_t)rank * profile->n_windows;
}

static Profile tabulate(const AttemptTimings *attempt)
{
    int n_ranks = (int)attempt->ranks->len, n_windows = (int)attempt->steady->len;
    size_t n_cells = (size_t)n_ranks * n_windows;
    Profile profile = {attempt,
                       n_ranks,
                       n_windows,
                       g_new0(double, n_cells),
                       g_new0(double, n_cells),
                       g_new(double, n_cells),
                       g_new(double, n_windows),
                       g_new0(guint, n_ranks)};
    for (int i = 0; i < n_windows; i++) {
        const TimingWindow *window = attempt_steady(attempt, i);
        const TimingSample *samples = &g_array_index(attempt->samples, TimingSample, window->first_sample);
        profile.weights[i] = attempt->has_iterations ? window->n_iterations : 1;
        for (const TimingSample *sample = samples; sample < samples + window->n_samples; sample++) {
            row_of(&profile, profile.outside_s, sample->rank)[i] += sample->outside_s;
            row_of(&profile, profile.n_calls, sample->rank)[i] += sample->n_calls / profile.weights[i];
            if (i == n_windows / 2)
                profile.patterns[sample->rank] = profile.patterns[sample->rank] * 31 + sample->pattern;
        }
    }
    return profile;
}

/* A rank that makes many more calls than it did has been given more work. */
static void take_logarithms(Profile *profile, int rank)
{
    const double *outside_s = row_of(profile, profile->outside_s, rank);
    const double *n_calls = row_of(profile, profile->n_calls, rank);
    double usual = median_of(n_calls, MIN(EARLY_WINDOWS, profile->n_windows));
    bool counts_work = profile->attempt->has_iterations && usual >= LEAST_CALLS_AS_WORK;
    for (int i = 0; i < profile->n_windows; i++) {
        double work = counts_work && n_calls[i] > usual + 1 ? n_calls[i] / usual : 1;
        row_of(profile, profile->log_ratios, rank)[i] = outside_s[i] > 0 ? log(outside_s[i] / work) : NAN;
    }
}

static void subtract_common_part(Profile *profile, const GArray *ranks)
{
    g_autofree double *column = g_new(double, ranks->len);
    for (int window = 0; window < profile->n_windows; window++) {
        for (guint i = 0; i < ranks->len; i++)
            column[i] = row_of(profile, profile->log_ratios, g_array_index(ranks, int, i))[window];
        double common = ranks->len < 2 ? NAN : median_of(column, (int)ranks->len);
        for (guint i = 0; i < ranks->len; i++)
            row_of(profile, profile->log_ratios, g_array_index(ranks, int, i))[window] -= common;
    }
}

/* When many peers start slow they have more work, and each is held against its own start. */
static void subtract_expected(void *pattern G_GNUC_UNUSED, void *members, void *data)
{
    Profile *profile = data;
    const GArray *peers = members;
    if (!profile->attempt->has_iterations)
        subtract_common_part(profile, peers);
    int n_peers = (int)peers->len, n_uneven = 0;
    g_autofree double *levels = g_new(double, n_peers);
    g_autoptr(GHashTable) uneven_nodes = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < n_peers; i++)
        levels[i] = median_of(row_of(profile, profile->log_ratios, g_array_index(peers, int, i)),
                              MIN(EARLY_WINDOWS, profile->n_windows));
    double common = median_of(levels, n_peers);
    for (int i = 0; i < n_peers; i++) {
        if (!(levels[i] - common > UNEVEN_LOG_RATIO))
            continue;
        n_uneven++;
        g_hash_table_add(uneven_nodes,
                         (void *)attempt_rank(profile->attempt, g_array_index(peers, int, i))->node);
    }
    bool is_uneven = g_hash_table_size(uneven_nodes) > 2 && n_uneven * RANKS_PER_UNEVEN >= n_peers;
    for (int i = 0; i < n_peers; i++) {
        double *log_ratios = row_of(profile, profile->log_ratios, g_array_index(peers, int, i));
        for (int window = 0; window < profile->n_windows; window++)
            log_ratios[window] -= is_uneven ? fmax(levels[i], common) : common;
    }
}

/* Without iterations the ranks need not move in step, so peers must also have made equally many calls. */
static guint group_of(const Profile *profile, int rank)
{
    double n_calls = 0;
    for (int i = 0; !profile->attempt->has_iterations && i < profile->n_windows; i++)
        n_calls += row_of(profile, profile->n_calls, rank)[i];
    return profile->patterns[rank] * 31 + (guint)fmod(n_calls, G_MAXINT);
}

static void compare_with_peers(Profile *profile)
{
    g_autoptr(GArray) everyone = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int rank = 0; rank < profile->n_ranks; rank++) {
        take_logarithms(profile, rank);
        void *pattern = GUINT_TO_POINTER(group_of(profile, rank));
        g_array_append_val(everyone, rank);
        if (!g_hash_table_contains(groups, pattern))
            g_hash_table_insert(groups, pattern, g_array_new(false, false, sizeof(int)));
        g_array_append_val(g_hash_table_lookup(groups, pattern), rank);
    }
    subtract_common_part(profile, everyone);
    g_hash_table_foreach(groups, subtract_expected, profile);
    subtract_common_part(profile, everyone);
}

/* From the change between one window and the next, which a lasting slowdown does not raise. */
static double estimate_noise(const Profile *profile)
{
    int n_cells = profile->n_ranks * profile->n_windows;
    g_autofree double *sizes = g_new(double, n_cells);
    for (int cell = 0; cell < n_cells; cell++) {
        int i = cell % profile->n_windows;
        const double *value = &profile->log_ratios[cell];
        sizes[cell] =
            i ? fabs(value[0] - value[-1]) / sqrt(1 / profile->weights[i] + 1 / profile->weights[i - 1])
            : profile->n_windows == 1 ? fabs(*value)
                                      : NAN;
    }
    return fmax(LEAST_NOISE, MAD_TO_DEVIATION * median_of(sizes, n_cells));
}

static bool find_slowness(const Profile *profile, int rank, double noise, Excess *excess)
{
    if (!excess_find(row_of(profile, profile->log_ratios, rank), profile->weights, profile->n_windows, noise,
                     excess))
        return false;
    double outside_s = 0;
    for (int i = excess->first; i <= excess->last; i++)
        outside_s += row_of(profile, profile->outside_s, rank)[i];
    double elapsed_s = attempt_steady(profile->attempt, excess->last)->end_s -
                       attempt_steady(profile->attempt, excess->first)->start_s;
    const AttemptTimings *attempt = profile->attempt;
    double whole_s = attempt_end_s(attempt) - attempt_steady(attempt, 0)->start_s;
    return (attempt->has_iterations || elapsed_s >= LEAST_UNSTEADY_SHARE * whole_s) &&
           outside_s * (1 - 1 / excess->ratio) >= LEAST_COST_SHARE * elapsed_s;
}

/* The rank's only long pause. Those that recur, and those of rank 0, are taken for checkpoints. */
static bool find_pause(const Profile *profile, int rank, double iteration_s, Excess *pause)
{
    int n_pauses = 0;
    for (int i = 0; rank > 0 && profile->attempt->has_iterations && i < profile->n_windows; i++) {
        double ratio = exp(row_of(profile, profile->log_ratios, rank)[i]);
        if (row_of(profile, profile->outside_s, rank)[i] * (1 - 1 / ratio) >
            fmax(LEAST_PAUSE_S, PAUSE_ITERATIONS * iteration_s)) {
            *pause = (Excess){i, i, i, ratio};
            n_pauses++;
        }
    }
    return n_pauses == 1;
}

typedef struct {
    int n_ranks, n_slow;
    bool is_reported;
} NodeCount;

static void report_slowness(const Profile *profile, int rank, const Excess *excess, NodeCount *node,
                            GArray *suspects)
{
    const char *node_name = attempt_rank(profile->attempt, rank)->node;
    bool is_node = 2 * node->n_slow > node->n_ranks;
    g_autofree char *target = is_node ? g_strdup(node_name) : g_strdup_printf("rank%d", rank);
    if (node->is_reported || suspects_find(suspects, target, "straggler"))
        return;
    node->is_reported = is_node;
    const TimingWindow *first = excess->first ? attempt_steady(profile->attempt, excess->first)
                                              : &g_array_index(profile->attempt->windows, TimingWindow, 0);
    suspects_add(
        suspects,
        (Suspect){target, "straggler", first->start_s,
                  attempt_steady(profile->attempt, excess->certain)->end_s, GROUNDS_INFERENCE, excess->ratio},
        "Rank %d on %s took %.2f times as long between MPI calls as its peers, until %.4g s. Slow ranks on "
        "that node: %d of %d.%s",
        rank, node_name, excess->ratio, attempt_steady(profile->attempt, excess->last)->end_s, node->n_slow,
        node->n_ranks, excess->first ? "" : " It did so from the start, so it may instead have more work.");
}

static void report_pause(const Profile *profile, int rank, const Excess *pause, GArray *suspects)
{
    const TimingWindow *window = attempt_steady(profile->attempt, pause->first);
    g_autofree char *target = g_strdup_printf("rank%d", rank);
    suspects_add(
        suspects, (Suspect){target, "rank-freeze", window->start_s, window->end_s, GROUNDS_INFERENCE, 1},
        "Rank %d on %s once spent %.3g s outside MPI, %.0f times as long as its peers, and then went on.",
        rank, attempt_rank(profile->attempt, rank)->node,
        row_of(profile, profile->outside_s, rank)[pause->first], pause->ratio);
}

static void doubt_if_many(GArray *suspects, guint first)
{
    for (guint i = first; suspects->len - first >= LEAST_DOUBTFUL && i < suspects->len; i++) {
        g_autofree char *evidence = suspects_at(suspects, i)->evidence;
        suspects_at(suspects, i)->evidence =
            g_strconcat(evidence, " So many lag that the program may have shared its work out anew.", NULL);
    }
}

void devices_examine(const AttemptTimings *attempt, GArray *suspects)
{
    g_auto(Profile) profile = tabulate(attempt);
    compare_with_peers(&profile);
    double noise = estimate_noise(&profile);
    g_autofree Excess *excesses = g_new0(Excess, profile.n_ranks);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int rank = 0; rank < profile.n_ranks; rank++) {
        const char *name = attempt_rank(attempt, rank)->node;
        if (!g_hash_table_contains(nodes, name))
            g_hash_table_insert(nodes, (void *)name, g_new0(NodeCount, 1));
        NodeCount *node = g_hash_table_lookup(nodes, name);
        node->n_ranks++;
        if (find_slowness(&profile, rank, noise, &excesses[rank]))
            node->n_slow++;
        else
            excesses[rank].ratio = 0;
    }
    double iteration_s = window_iteration_s(attempt_steady(attempt, 0));
    guint n_earlier = suspects->len;
    for (int rank = 0; rank < profile.n_ranks; rank++) {
        if (excesses[rank].ratio > 0)
            report_slowness(&profile, rank, &excesses[rank],
                            g_hash_table_lookup(nodes, attempt_rank(attempt, rank)->node), suspects);
        else if (find_pause(&profile, rank, iteration_s, &excesses[rank]))
            report_pause(&profile, rank, &excesses[rank], suspects);
    }
    doubt_if_many(suspects, n_earlier);
}
