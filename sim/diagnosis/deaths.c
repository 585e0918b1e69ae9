#include "sim/diagnosis/deaths.h"

#include "sim/diagnosis/job_errors.h"
#include "sim/diagnosis/suspects.h"

#include <math.h>
#include <string.h>

static bool is_outage_of(const Suspect *suspect, const char *node)
{
    return (g_str_equal(suspect->kind, "link-down") || g_str_equal(suspect->kind, "link-flap")) &&
           (g_str_equal(suspect->target, node) || link_ends_at(suspect->target, node));
}

static bool has_outage(const GArray *suspects, const char *node)
{
    for (guint i = 0; i < suspects->len; i++)
        if (is_outage_of(suspects_at(suspects, i), node))
            return true;
    return false;
}

/* Its links tell best when it died. */
static void blame_node(GArray *suspects, const char *node, double time_s, const char *evidence)
{
    Suspect crash = {node, "node-crash", time_s, time_s, GROUNDS_FAILURE, -time_s};
    if (suspects_find(suspects, node, crash.kind))
        return;
    bool links_fell = has_outage(suspects, node);
    for (guint i = suspects->len; i-- > 0;) {
        if (!is_outage_of(suspects_at(suspects, i), node))
            continue;
        crash.start_s = fmin(crash.start_s, suspects_at(suspects, i)->start_s);
        g_array_remove_index(suspects, i);
    }
    suspects_add(suspects, crash, "%s%s", evidence, links_fell ? " Its links went down." : "");
}

static void examine_error(const JobError *error, GArray *suspects)
{
    static GRegex *lost_node;
    if (!lost_node)
        lost_node = g_regex_new("(?|lost contact with ([^\\s,]+)|on (\\S+) was lost with its node)",
                                G_REGEX_RAW, 0, NULL);
    g_autofree char *evidence = g_strdup_printf("At %.4g s, %s.", error->time_s, error->text);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(lost_node, error->text, 0, &match)) {
        g_autofree char *node = g_match_info_fetch(match, 1);
        blame_node(suspects, node, error->time_s, evidence);
    } else if (strstr(error->text, "died of signal") &&
               !suspects_find(suspects, error->target, "rank-crash")) {
        suspects_add(suspects,
                     (Suspect){error->target, "rank-crash", error->time_s, error->time_s, GROUNDS_FAILURE,
                               -error->time_s},
                     "%s", evidence);
    }
}

/* A peer's failed connection can end the job before the launcher misses the node. */
static void examine_silences(const AttemptTimings *attempt, GArray *suspects)
{
    g_autoptr(GHashTable) heard = g_hash_table_new(NULL, NULL);
    for (guint rank = 0; rank < attempt->ranks->len; rank++)
        if (attempt_rank(attempt, rank)->state)
            g_hash_table_add(heard, (void *)attempt_rank(attempt, rank)->node);
    for (guint rank = 0; attempt->has_ended && rank < attempt->ranks->len; rank++) {
        const RankStanding *standing = attempt_rank(attempt, rank);
        if (!standing->node || g_hash_table_contains(heard, standing->node) ||
            !has_outage(suspects, standing->node))
            continue;
        g_autofree char *evidence =
            g_strdup_printf("None of its ranks reported after %.4g s.", standing->last_seen_s);
        blame_node(suspects, standing->node, attempt_end_s(attempt), evidence);
    }
}

void deaths_examine(const GPtrArray *attempts, const GArray *errors, GArray *suspects)
{
    for (guint i = 0; i < errors->len; i++)
        examine_error(&g_array_index(errors, JobError, i), suspects);
    for (guint i = 0; i < attempts->len; i++)
        examine_silences(attempts->pdata[i], suspects);
}
