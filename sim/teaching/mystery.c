#include "sim/teaching/mystery.h"

#include "sim/base/error.h"
#include "sim/base/paths.h"
#include "sim/base/random.h"
#include "sim/job/folder.h"
#include "sim/job/job.h"
#include "sim/job/summary.h"

#include <string.h>

#define SEED_FILE "mystery.json"

/* Of docs/labs/mystery.yaml. */
enum { N_NODES = 16, NODES_PER_LEAF = 4, N_SPINES = 4, EARLIEST_MS = 200, LATEST_MS = 600 };

typedef enum { ON_NODE, ON_NODE_LINK, ON_UPLINK } Site;

static const struct {
    const char *kind;
    Site site;
    const char *keys;
} causes[] = {{"straggler", ON_NODE, "slowdown=2"},
              {"link-degrade", ON_NODE_LINK, "width=1x"},
              {"bit-errors", ON_NODE_LINK, "ber=1e-8"},
              {"link-down", ON_UPLINK, ""},
              {"congestion", ON_UPLINK, "flows=7"}};

Mystery mystery_of(int seed)
{
    gsl_rng *random = random_stream_new(seed, "mystery", 0);
    unsigned long cause = gsl_rng_uniform_int(random, G_N_ELEMENTS(causes));
    unsigned long node = gsl_rng_uniform_int(random, N_NODES), spine = gsl_rng_uniform_int(random, N_SPINES);
    unsigned long at_ms = EARLIEST_MS + gsl_rng_uniform_int(random, LATEST_MS - EARLIEST_MS);
    gsl_rng_free(random);
    Mystery mystery = {causes[cause].kind};
    Site site = causes[cause].site;
    if (site == ON_NODE)
        g_snprintf(mystery.target, sizeof mystery.target, "node%lu", node);
    else if (site == ON_NODE_LINK)
        g_snprintf(mystery.target, sizeof mystery.target, "node%lu:leaf%lu", node, node / NODES_PER_LEAF);
    else
        g_snprintf(mystery.target, sizeof mystery.target, "leaf%lu:spine%lu", node / NODES_PER_LEAF, spine);
    g_snprintf(mystery.fault, sizeof mystery.fault, "%s %s=%s at=%lums %s", mystery.kind,
               site == ON_NODE ? "node" : "link", mystery.target, at_ms, causes[cause].keys);
    g_strchomp(mystery.fault);
    return mystery;
}

GStrv mystery_kinds(void)
{
    GStrv kinds = g_new0(char *, G_N_ELEMENTS(causes) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        kinds[i] = g_strdup(causes[i].kind);
    return kinds;
}

static bool copy_in(const char *folder, const char *from, const char *to, bool header_only, GError **error)
{
    g_autofree char *path = g_build_filename(folder, from, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    return folder_write_bytes(folder, to, text, header_only ? strcspn(text, "\n") + 1 : strlen(text), error);
}

/* By a list of what may stay, so that no new kind of result gives the answer away. */
static bool remove_truth(const char *folder, json_t *summary, GError **error)
{
    static const char *const observable[] = {JOB_TWIN,     "throughput.csv", "convergence.csv", "ports.csv",
                                             "ranks.csv",  "timings.csv",    "algorithms.csv",  "stdout.log",
                                             "faults.csv", "recovery.csv",   ".faultline",      NULL};
    g_auto(GStrv) names = paths_list(folder, "");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!g_strv_contains(observable, *name) && !paths_remove_tree(path, error))
            return false;
    }
    static const char *const figures[] = {"format",   "ending",          "time_s",      "baseline_time_s",
                                          "slowdown", "steps",           "step_time_s", "communication_share",
                                          "metrics",  "baseline_metrics"};
    g_autoptr(json_t) seen = json_pack("{ss}", "verdict", "mystery");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        json_object_set(seen, figures[i], json_object_get(summary, figures[i]));
    return copy_in(folder, "faults.csv", "faults.csv", true, error) &&
           copy_in(folder, "recovery.csv", "recovery.csv", true, error) &&
           copy_in(folder, JOB_TWIN "/scenario.yaml", "scenario.yaml", false, error) &&
           summary_write(folder, seen, error);
}

bool mystery_hand_out(int seed, const char *folder, GError **error)
{
    Mystery mystery = mystery_of(seed);
    g_autofree char *file = paths_installed("share/faultline/docs/labs/mystery.yaml");
    g_autoptr(Scenario) scenario =
        scenario_new_with(&(ScenarioRequest){file}, (const char *[]){mystery.fault, NULL}, NULL, error);
    JobOptions options = {0};
    params_init(engine_limit_params, &options.engine);
    g_autoptr(json_t) summary = scenario ? job_run(scenario, folder, &options, error) : NULL;
    g_autoptr(json_t) note = json_pack("{si}", "seed", seed);
    return summary && remove_truth(folder, summary, error) &&
           summary_write_as(folder, SEED_FILE, note, error);
}

bool mystery_read_seed(const char *folder, int *seed, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SEED_FILE, NULL);
    g_autoptr(json_t) note = json_load_file(path, 0, NULL);
    return (note && json_unpack(note, "{si}", "seed", seed) == 0) ||
           error_bad_input(error, "%s holds no mystery; 'faultline mystery --seed N' makes one", folder);
}

bool mystery_check(const Mystery *mystery, const char *answer, bool *is_kind_right, bool *is_target_right,
                   GError **error)
{
    g_autofree char *lower = g_ascii_strdown(answer, -1);
    g_auto(GStrv) words = g_regex_split_simple("\\s+(?:link=|node=)?", g_strstrip(lower), 0, 0);
    g_auto(GStrv) kinds = mystery_kinds();
    if (g_strv_length(words) != 2)
        return error_bad_input(error, "an answer is a kind and a target, such as 'link-down leaf0:spine1'");
    if (!g_strv_contains((const char *const *)kinds, words[0]))
        return error_unknown(error, "kind", words[0], (const char *const *)kinds);
    g_auto(GStrv) ends = g_strsplit(words[1], ":", 2);
    g_autofree char *reversed =
        g_strv_length(ends) == 2 ? g_strjoin(":", ends[1], ends[0], NULL) : g_strdup("");
    *is_kind_right = g_str_equal(words[0], mystery->kind);
    *is_target_right = g_str_equal(words[1], mystery->target) || g_str_equal(reversed, mystery->target);
    return true;
}
