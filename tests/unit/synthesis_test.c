#include "fault-models/injector.h"
#include "fault-models/keys.h"
#include "fault-models/synthesis/targets.h"
#include "sim/fabric/part_names.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#define DAY_S 86400.0
#define TRACES SOURCE_DIR "/../shared/data/traces/"
#define SIXTEEN_NODES "2;4,4;1,4;1,1"

TestSuite(synthesis, .init = scratch_enter, .fini = scratch_leave);

typedef struct {
    double start_s, length_s;
    const char *kind, *target;
} Seen;

static GArray *seen;
static GHashTable *places;
static GError *refusal;

static void note(Recorder *recorder G_GNUC_UNUSED, const Record *item)
{
    if (item->kind == RECORD_FAULT_START) {
        g_hash_table_insert(places, GINT_TO_POINTER(item->index), GUINT_TO_POINTER(seen->len));
        g_array_append_vals(
            seen, &(Seen){item->time_s, NAN, g_intern_string(item->name), g_intern_string(item->target)}, 1);
    } else if (item->kind == RECORD_FAULT_END) {
        Seen *fault = &g_array_index(
            seen, Seen, GPOINTER_TO_UINT(g_hash_table_lookup(places, GINT_TO_POINTER(item->index))));
        fault->length_s = item->time_s - fault->start_s;
    }
}

static void ignore_part(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED, Part part G_GNUC_UNUSED)
{
}
static void ignore_cause(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED)
{
}
static void ignore_slow(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED, Part part G_GNUC_UNUSED,
                        double slowdown G_GNUC_UNUSED)
{
}
static void ignore_impair(void *self G_GNUC_UNUSED, Cause *cause G_GNUC_UNUSED, Part part G_GNUC_UNUSED,
                          const Impairment *impairment G_GNUC_UNUSED)
{
}

/* Plays faults, one a line, with no job but 8 placed ranks. Fills `seen`, or else `refusal`. */
static const Seen *play(const char *tree, const char *faults, double until_s)
{
    PlatformConfig config;
    params_init(platform_params, &config);
    cr_assert(param_set(params_find(platform_params, "tree"), &config, tree, NULL));
    PartNames names = platform_part_names(platform_new(&config, 8, 1, NULL));
    GPtrArray *specs = g_ptr_array_new();
    g_clear_error(&refusal);
    for (char **line = g_strsplit(faults, "\n", -1); *line; line++) {
        g_ptr_array_add(specs, fault_spec_parse(*line, &refusal));
        cr_assert_null(refusal, "%s", refusal->message);
    }
    seen = g_array_new(false, false, sizeof(Seen));
    places = g_hash_table_new(NULL, NULL);
    Hooks hooks = {
        {.impair = ignore_impair, .mend = ignore_cause},
        {.crash = ignore_part, .slow = ignore_slow, .freeze = ignore_part, .release = ignore_cause}};
    Events *events = events_new();
    Recorder recorder = {note};
    Injector *injector =
        injector_new(&(InjectorSetup){specs, &names, &hooks, events, &recorder, 1, NAN}, &refusal);
    if (injector) {
        events_run_until(events, until_s);
        injector_free(injector);
    }
    return (const Seen *)(void *)seen->data;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov and Smirnov's test at the 1% level, on the gaps between arrivals or on the lengths. */
static bool fits(const char *target, bool of_lengths, double (*cdf)(double))
{
    GArray *values = g_array_new(false, false, sizeof(double));
    double last_s = 0;
    for (const Seen *fault = (Seen *)(void *)seen->data; fault < (Seen *)(void *)seen->data + seen->len;
         fault++) {
        if (target && !g_str_equal(fault->target, target))
            continue;
        g_array_append_vals(values, &(double){cdf(of_lengths ? fault->length_s : fault->start_s - last_s)},
                            1);
        last_s = fault->start_s;
    }
    cr_assert_gt(values->len, 500);
    g_array_sort(values, compare_doubles);
    double distance = 0, n = values->len;
    for (guint i = 0; i < values->len; i++)
        distance = fmax(distance, fabs(g_array_index(values, double, i) - (i + 0.5) / n) + 0.5 / n);
    return distance * sqrt(n) < 1.63;
}

static double exponential_of_mean_10(double x)
{
    return 1 - exp(-x / 10);
}

/* Of shape 1/2, whose mean is twice its scale. */
static double weibull_of_mean_10(double x)
{
    return 1 - exp(-sqrt(x / 5));
}

static double lognormal_of_mean_10(double x)
{
    return gsl_cdf_lognormal_P(x, log(10) - 0.125, 0.5);
}

/* An interrupted Poisson process of rate 1, with bursts of 5 s and gaps of 50 s, is hyperexponential
 * (Kuczura, 1973). */
static double interrupted_poisson(double x)
{
    double sum = 1 + 1 / 5.0 + 1 / 50.0, root = sqrt(sum * sum - 4 / 50.0);
    double fast = (sum + root) / 2, slow = (sum - root) / 2, share = (1 - slow) / (fast - slow);
    return 1 - share * exp(-fast * x) - (1 - share) * exp(-slow * x);
}

static int count_seen(const char *kind, const char *pattern)
{
    int count = 0;
    for (guint i = 0; i < seen->len; i++)
        count += pattern_matches(kind, g_array_index(seen, Seen, i).kind) &&
                 pattern_matches(pattern, g_array_index(seen, Seen, i).target);
    return count;
}

static void assert_about(int count, double expected)
{
    cr_assert_float_eq(count, expected, 3.3 * sqrt(expected), "%d is not about %g", count, expected);
}

Test(synthesis, arrivals_and_repairs_fit_their_distributions_and_no_other)
{
    play(SIXTEEN_NODES,
         "node-crash node=random mtbf=10s for=10s repair=lognormal repair_sigma=0.5 limit=5000", 1e6);
    cr_assert_eq(seen->len, 5000);
    cr_assert(fits(NULL, false, exponential_of_mean_10) && !fits(NULL, false, weibull_of_mean_10));
    cr_assert(fits(NULL, true, lognormal_of_mean_10) && !fits(NULL, true, exponential_of_mean_10));
    for (int node = 0; node < 16; node++)
        assert_about(count_seen("*", g_strdup_printf("node%d", node)), 5000 / 16.0);
    play(SIXTEEN_NODES,
         "link-down link=random arrival=weibull shape=0.5 mtbf=10s for=10s repair=exponential until=50000s",
         1e6);
    cr_assert(fits(NULL, false, weibull_of_mean_10) && fits(NULL, true, exponential_of_mean_10));
    play(SIXTEEN_NODES, "rank-crash rank=1 arrival=bursts mtbf=1s burst_length=5s burst_gap=50s", 50000);
    cr_assert(fits(NULL, false, interrupted_poisson) && !fits(NULL, false, exponential_of_mean_10));
}

Test(synthesis, each_target_can_have_a_process_of_its_own)
{
    play(SIXTEEN_NODES, "rank-crash rank=0-3 arrival=weibull shape=0.5 mtbf_each=10s", 20000);
    cr_assert(fits("rank2", false, weibull_of_mean_10));
    play(SIXTEEN_NODES, "rank-crash rank=0-3 mtbf_each=10s", 20000);
    cr_assert(fits("rank2", false, exponential_of_mean_10));
}

Test(synthesis, adding_a_fault_leaves_the_others_as_they_were)
{
    double alone_s = play(SIXTEEN_NODES, "node-crash node=random mtbf=10s", 1000)[20].start_s;
    const Seen *faults =
        play(SIXTEEN_NODES, "node-crash node=random mtbf=10s\nrank-crash rank=random mtbf=1s limit=3", 1000);
    cr_assert_eq(faults[23].start_s, alone_s);
}

Test(synthesis, patterns_strike_all_that_match_or_a_pick)
{
    play(SIXTEEN_NODES, "link-down link=leaf[0-1,3]:spine*", 1);
    cr_assert(seen->len == 12 && count_seen("*", "leaf2*") == 0);
    play(SIXTEEN_NODES, "node-crash node=node1?,node2 pick=7", 1);
    cr_assert(seen->len == 7 && count_seen("*", "node2") == 1 && count_seen("*", "node15") == 1);
    play(SIXTEEN_NODES, "node-crash node=job mtbf=1s", 200);
    cr_assert(seen->len > 100 && count_seen("*", "node[0-7]") == (int)seen->len);
}

Test(synthesis, neighbours_fail_together)
{
    play(SIXTEEN_NODES, "node-crash node=node5 together=switch", 1);
    cr_assert(seen->len == 4 && count_seen("*", "node[4-7]") == 4);
    play(SIXTEEN_NODES, "link-down link=node9:leaf2 together=rack rack_nodes=8", 1);
    cr_assert(seen->len == 8 && count_seen("*", "node[8-15]:*") == 8);
    play(SIXTEEN_NODES, "node-crash node=node5 mtbf=1s limit=1000 together=switch together_chance=0.2", 1e4);
    assert_about((int)seen->len - 1000, 600);
}

Test(synthesis, faults_set_one_another_off)
{
    const Seen *faults = play(SIXTEEN_NODES,
                              "straggler node=node6 slowdown=2 at=1s id=hot\nlink-down link=same after=hot "
                              "lag=2s id=cut\nswitch-failure switch=same after=cut",
                              10);
    cr_assert(seen->len == 3 && faults[1].start_s == 3 && faults[2].start_s == 3);
    cr_assert_str_eq(faults[1].target, "node6:leaf1");
    cr_assert_str_eq(faults[2].target, "leaf1");
    /* A cascade that goes on with chance 1/2 has one more fault on average. */
    play(SIXTEEN_NODES,
         "rank-crash rank=0 mtbf=1s limit=2000 id=x\nrank-crash rank=1 after=x chance=0.5 id=x", 1e4);
    cr_assert_float_eq(count_seen("*", "rank1"), 2000, 200);
}

Test(synthesis, presets_give_the_published_counts)
{
    const char *nodes_2048 = "2;32,64;1,4;1,1";
    play(nodes_2048, "preset name=llama3", 540 * DAY_S);
    assert_about(count_seen("node-crash", "*"), 3170);
    assert_about(count_seen("link-down", "*"), 350);
    play(SIXTEEN_NODES, "preset name=llama3 scale=2048 until=540d", 1000 * DAY_S);
    assert_about(count_seen("rank-*", "*"), 670);
    play(nodes_2048, "preset name=meta-rsc1", 100 * DAY_S);
    assert_about((int)seen->len, 100 * 24 / 1.8);
}

Test(synthesis, a_users_table_names_parts_and_keys)
{
    write_file("t.csv", "\xEF\xBB\xBFStart_s, End_s, Kind, Target, slowdown, "
                        "note\r\n10,30,straggler,node3,1.5,hot\r\n\r\n40,,link-down,leaf0:spine1,,\r\n2,4,"
                        "node-crash,node1,,over\r\n");
    const Seen *faults = play(SIXTEEN_NODES, "trace file=t.csv skip=20s speedup=10 at=1s", 100);
    cr_assert(seen->len == 2 && faults[0].start_s == 1 && faults[0].length_s == 1 && faults[1].start_s == 3);
    cr_assert_str_eq(faults[1].target, "leaf0:spine1");
    write_file("t.csv", "start_s,kind,target\n1,node-crash,node1\n2,straggler,node2\n");
    play(SIXTEEN_NODES, "trace file=t.csv", 1);
    assert_contains(refusal->message, "t.csv:3: straggler needs a column 'slowdown'");
    write_file("t.csv", "start_s,duration,kind,target\n1,5,node-crash,node1\n");
    play(SIXTEEN_NODES, "trace file=t.csv", 1);
    assert_contains(refusal->message, "'duration' is not read");
    write_file("t.csv", "start_s,kind,target\n#VALUE!,node-crash,node1\n");
    play(SIXTEEN_NODES, "trace file=t.csv", 1);
    assert_contains(refusal->message, "is not a number");
}

Test(synthesis, the_public_traces_replay_whole)
{
    if (!g_file_test(TRACES, G_FILE_TEST_IS_DIR))
        cr_skip_test("the public traces are absent");
    const Seen *faults =
        play("2;20,20;1,2;1,1", "trace 'file=" TRACES "infinitehbd/fault_trace.json'", 400 * DAY_S);
    cr_assert_eq(seen->len, 584 - 2, "two faults overlap another");
    cr_assert_float_eq(faults[0].start_s, 3.8955 * DAY_S, 1e-6);
    play("2;20,20;1,2;1,1", "trace format=bamboo 'file=" TRACES "bamboo-spot/p3-trace.csv'", DAY_S);
    cr_assert_eq(seen->len, 167);
}

Test(synthesis, keys_that_do_not_go_together_are_refused)
{
    static const char *const cases[][2] = {
        {"node-crash node=node1 shape=2", "only with arrival=weibull"},
        {"node-crash node=node1 arrival=poisson", "only with 'mtbf'"},
        {"node-crash node=node1 mtbf=1s arrival=bursts", "needs 'burst_length'"},
        {"node-crash node=gpu*", "no node matches"},
        {"node-crash node=same", "only with 'after'"},
        {"node-crash node=node[0-1] pick=3", "more than the 2"},
        {"node-crash node=node1 id=first\nnode-crash node=node2 after=frist", "'first'"},
        {"link-down link=random times=2", "strikes calls"},
        {"rank-crash rank=8", "ranks 0 to 7"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        play(SIXTEEN_NODES, cases[i][0], 1);
        cr_assert_not_null(refusal, "%s", cases[i][0]);
        assert_contains(refusal->message, cases[i][1]);
    }
}

Test(synthesis, no_model_hides_a_common_key)
{
    for (const FaultModel *const *model = fault_models(); *model; model++)
        for (const Param *param = (*model)->params; param && param->key; param++)
            cr_assert_null(params_find(fault_spec_params, param->key), "%s: %s", (*model)->name, param->key);
}
