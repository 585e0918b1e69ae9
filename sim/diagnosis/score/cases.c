#include "sim/diagnosis/score/cases.h"

#include "sim/base/random.h"
#include "sim/base/units.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { NODES_PER_LEAF = 4, EARLIEST_STEP = 10, STEP_RANGE = 10, FATAL_AFTER_STEPS = 12 };

/* The fatal ones come last. */
typedef enum { STRAGGLER, DEGRADE, FLAP, NOISY, CONGESTION, CRASH, FREEZE, SKIP, N_KINDS } Kind;

typedef struct {
    gsl_rng *random;
    int n_nodes, ranks_per_node;
} Draw;

static int below(const Draw *draw, int count)
{
    return (int)gsl_rng_uniform_int(draw->random, count);
}

static NumberText log_uniform(const Draw *draw, double least, double most)
{
    return number_format_digits(exp(gsl_ran_flat(draw->random, log(least), log(most))), 3);
}

/* The node's own link, or its leaf's first uplink, which every layout uses. */
static void append_link(const Draw *draw, int node, GString *fault)
{
    if (below(draw, 2))
        g_string_append_printf(fault, " link=node%d:leaf%d", node, node / NODES_PER_LEAF);
    else
        g_string_append_printf(fault, " link=leaf%d:spine0", node / NODES_PER_LEAF);
}

static void append_target(const Draw *draw, Kind kind, int node, GString *fault)
{
    bool is_rank =
        kind == FREEZE || kind == SKIP || (kind == STRAGGLER && draw->ranks_per_node > 1 && below(draw, 2));
    if (is_rank)
        g_string_append_printf(fault, " rank=%d",
                               node * draw->ranks_per_node + below(draw, draw->ranks_per_node));
    else if (kind == STRAGGLER || kind == CRASH || (kind == CONGESTION && !below(draw, 3)))
        g_string_append_printf(fault, " node=node%d", node);
    else
        append_link(draw, node, fault);
}

static char *draw_fault(const Draw *draw, Kind kind, int node, int step)
{
    static const char *const names[N_KINDS] = {"straggler",   "link-degrade",   "link-flap",
                                               "bit-errors",  "congestion",     "node-crash",
                                               "rank-freeze", "skip-collective"};
    GString *fault = g_string_new(names[kind]);
    append_target(draw, kind, node, fault);
    g_string_append_printf(fault, " step=%d", step);
    if (kind == STRAGGLER)
        g_string_append_printf(fault, " slowdown=%s", log_uniform(draw, 1.15, 2).text);
    else if (kind == DEGRADE)
        g_string_append_printf(fault, " width=%dx", 1 + below(draw, 2));
    else if (kind == FLAP)
        g_string_append_printf(fault, " down=20ms up=%ss for=3s", log_uniform(draw, 0.25, 0.5).text);
    else if (kind == NOISY)
        g_string_append_printf(fault, " ber=%s", log_uniform(draw, 1e-9, 1e-7).text);
    else if (kind == CONGESTION)
        g_string_append_printf(fault, " flows=%d", 1 + below(draw, 4));
    return g_string_free(fault, false);
}

/* Of ten cases three are healthy, five have one fault and two have two, under different leaves. */
static GStrv draw_faults(const Draw *draw, int index)
{
    int n_faults = index % 10 < 3 ? 0 : index % 10 < 8 ? 1 : 2;
    GStrv faults = g_new0(char *, 3);
    int node = below(draw, draw->n_nodes);
    for (int i = 0; i < n_faults; i++) {
        /* One draw more than there are kinds: stragglers are the hardest to see, and come twice as often. */
        int n_kinds = i + 1 < n_faults ? CRASH : N_KINDS;
        Kind kind = (Kind)(below(draw, n_kinds + 1) % n_kinds);
        int step = EARLIEST_STEP + below(draw, STEP_RANGE) + (i > 0 && kind >= CRASH ? FATAL_AFTER_STEPS : 0);
        faults[i] = draw_fault(draw, kind, node, step);
        int first_of_next_leaf = (node / NODES_PER_LEAF + 1) * NODES_PER_LEAF;
        node = (first_of_next_leaf + below(draw, draw->n_nodes - NODES_PER_LEAF)) % draw->n_nodes;
    }
    return faults;
}

Scenario *case_new(int seed, int index, double noise, CaseShape *shape, GError **error)
{
    static const int sizes[][2] = {{8, 1}, {16, 1}, {32, 1}, {8, 2}, {8, 4}};
    Draw draw = {random_stream_new(seed, "score", index)};
    const int *size = sizes[below(&draw, G_N_ELEMENTS(sizes))];
    draw.n_nodes = size[0];
    draw.ranks_per_node = size[1];
    int n_stages = 1 + below(&draw, 2), n_ranks = size[0] * size[1];
    bool is_nccl = below(&draw, 2);
    static const char *const layouts[2][2] = {{"data", "data+pipeline"},
                                              {"data+tensor", "data+tensor+pipeline"}};
    *shape = (CaseShape){n_ranks, noise, layouts[size[1] > 1][n_stages > 1], is_nccl ? "nccl" : "ucx"};
    g_autofree char *text = g_strdup_printf(
        "ranks=%d\nseed=%d\npayload=timing-only\nplatform.tree=2;%d,%d;1,4;1,1\nplatform.ranks_per_node=%d\n"
        "platform.intra_node_bandwidth=300GB/s\ntransport.stack=%s\ncollectives.selector=%s\n"
        "program=[train-llm, --steps=40, --jitter=%s, --seed=%d, --tensor-parallel=%d, "
        "--pipeline-parallel=%d, --micro-batch=4, --batch=%d]",
        n_ranks, seed, NODES_PER_LEAF, size[0] / NODES_PER_LEAF, size[1], shape->stack,
        is_nccl ? "nccl" : "openmpi", number_format(noise).text, 1 + below(&draw, 1 << 30), size[1], n_stages,
        8 * size[0]);
    g_auto(GStrv) settings = g_strsplit(text, "\n", -1);
    g_auto(GStrv) faults = draw_faults(&draw, index);
    gsl_rng_free(draw.random);
    return scenario_new_with(&(ScenarioRequest){0}, (const char *const *)faults,
                             (const char *const *)settings, error);
}
