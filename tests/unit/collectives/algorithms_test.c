#include "collectives/layout.h"
#include "tests/unit/collectives/trial.h"

#include <criterion/criterion.h>
#include <math.h>

enum { MAX_RANKS = 33, TRIALS_A_SIZE = 12 };

static const char *const selectors[] = {"openmpi", "nccl", "openmpi-4.0", "openmpi-5"};

static Trial random_trial(GRand *random, Operation operation, int size, int nth)
{
    const size_t counts[] = {0, 1, size - 1, size, 2 * size + 1, 37};
    bool in_blocks = operation == COLL_REDUCE_SCATTER || operation >= COLL_GATHER;
    return (Trial){
        .operation = operation,
        .selector = selectors[g_rand_int_range(random, 0, G_N_ELEMENTS(selectors))],
        .size = size,
        .root = g_rand_int_range(random, 0, size),
        .count = in_blocks ? (size_t)nth % 4 : counts[nth % G_N_ELEMENTS(counts)],
        .element_bytes = (size_t)1 << g_rand_int_range(random, 0, 22),
        .non_commutative = g_rand_int_range(random, 0, 3) == 0,
        .in_place = g_rand_boolean(random),
        .listed = g_rand_boolean(random),
        .placement = g_rand_boolean(random) ? PLACED_BLOCK : g_rand_int_range(random, 0, PLACEMENT_COUNT),
        .ranks_per_node = g_rand_int_range(random, 1, 6),
        .n_rails = g_rand_int_range(random, 1, 5),
    };
}

Test(collectives, every_algorithm_gives_the_serial_result_or_refuses)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (Operation operation = 0; operation < COLL_COUNT; operation++) {
        for (const Algorithm *const *entry = operation_algorithms(operation); *entry; entry++) {
            int n_run = 0;
            for (int i = 0; i < MAX_RANKS * TRIALS_A_SIZE; i++) {
                Trial trial = random_trial(random, operation, 1 + i / TRIALS_A_SIZE, i);
                trial.algorithm = (*entry)->name;
                trial.segment_bytes = trial.element_bytes * g_rand_int_range(random, 0, 4);
                n_run += !trial_run(&trial).refused;
            }
            cr_assert_geq(n_run, (*entry)->refusal ? 60 : MAX_RANKS * TRIALS_A_SIZE, "%s", (*entry)->name);
        }
    }
}

Test(collectives, every_selector_runs_every_call)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (Operation operation = 0; operation < COLL_COUNT; operation++) {
        for (int i = 0; i < 600; i++) {
            int size =
                i % 30 ? g_rand_int_range(random, 1, MAX_RANKS + 1) : g_rand_int_range(random, 60, 140);
            Trial trial = random_trial(random, operation, size, g_rand_int_range(random, 0, 12));
            cr_assert_not(trial_run(&trial).refused);
        }
    }
}

static void expect_cost(Operation operation, const char *algorithm, int size, size_t count, double n_messages,
                        double n_elements)
{
    Trial trial = {
        .operation = operation, .algorithm = algorithm, .size = size, .count = count, .costs = {1, 0}};
    cr_expect_eq(trial_run(&trial).time, n_messages, "alpha of %s %s on %d", operation_name(operation),
                 algorithm, size);
    trial.costs = (Costs){0, 1};
    cr_expect_eq(trial_run(&trial).time, n_elements, "beta of %s %s on %d", operation_name(operation),
                 algorithm, size);
}

Test(collectives, times_follow_the_cost_formulas)
{
    for (int p = 2; p <= 32; p *= 2) {
        double steps = log2(p), n = 64, moved = n * (p - 1) / p;
        expect_cost(COLL_ALLREDUCE, "ring", p, n, 2 * (p - 1), 2 * moved);
        expect_cost(COLL_ALLREDUCE, "recursive-doubling", p, n, steps, steps * n);
        expect_cost(COLL_ALLREDUCE, "rabenseifner", p, n, 2 * steps, 2 * moved);
        expect_cost(COLL_REDUCE, "rabenseifner", p, n, 2 * steps, 2 * moved);
        expect_cost(COLL_REDUCE, "binomial", p, n, steps, steps * n);
        expect_cost(COLL_REDUCE, "linear", p, n, p - 1, (p - 1) * n);
        expect_cost(COLL_BCAST, "scatter-allgather", p, n, 2 * steps, 2 * moved);
        expect_cost(COLL_REDUCE_SCATTER, "recursive-halving", p, n / p, steps, moved);
        expect_cost(COLL_ALLGATHER, "recursive-doubling", p, 3, steps, 3 * (p - 1));
        expect_cost(COLL_ALLGATHER, "neighbor-exchange", p, 3, p / 2.0, 3 * (p - 1));
        expect_cost(COLL_ALLTOALL, "bruck", p, 3, steps, steps * 3 * p / 2);
        expect_cost(COLL_GATHER, "binomial", p, 3, steps, 3 * (p - 1));
        expect_cost(COLL_SCATTER, "binomial", p, 3, steps, 3 * (p - 1));
    }
    for (int p = 3; p <= MAX_RANKS; p += 6) {
        double steps = ceil(log2(p));
        expect_cost(COLL_BARRIER, "bruck", p, 0, steps, 0);
        expect_cost(COLL_ALLREDUCE, "ring", p, 2 * p, 2 * (p - 1), 4 * (p - 1));
        expect_cost(COLL_REDUCE_SCATTER, "ring", p, 3, p - 1, 3 * (p - 1));
        expect_cost(COLL_ALLGATHER, "bruck", p, 3, steps, 3 * (p - 1));
        expect_cost(COLL_ALLTOALL, "pairwise", p, 3, p - 1, 3 * (p - 1));
        expect_cost(COLL_SCAN, "recursive-doubling", p, 3, steps, 3 * steps);
    }
}

Test(collectives, a_chain_overlaps_its_segments)
{
    for (Operation operation = COLL_BCAST; operation <= COLL_REDUCE; operation++) {
        Trial trial = {operation,          NULL,           "chain", .size = 9, .root = 4, .count = 100,
                       .segment_bytes = 5, .costs = {1, 1}};
        cr_expect_eq(trial_run(&trial).time, (9 - 2 + 20) * (1 + 5));
    }
}

static void expect_alike(const Round *first, const Round *other)
{
    cr_assert_eq(first->length, other->length);
    for (int i = 0; i < first->length; i++) {
        const Step *a = &first->steps[i], *b = &other->steps[i];
        cr_assert(a->kind == b->kind && a->peer == b->peer && a->rail == b->rail);
        cr_assert_leq(MAX(a->count, b->count) - MIN(a->count, b->count), 1);
    }
}

static int count_steady_rounds(const Collective *call)
{
    int n_steady = 0;
    Round first = {0}, other = {0};
    for (int index = 0; call->algorithm->round(call, 0, index, &first); index++, first.length = 0) {
        int end = call->algorithm->steady_until(call, 0, index);
        n_steady += end > index;
        for (int later = index; later < end; later++, other.length = 0) {
            cr_assert(call->algorithm->round(call, 0, later, &other));
            expect_alike(&first, &other);
        }
    }
    g_free(first.steps);
    g_free(other.steps);
    return n_steady;
}

Test(collectives, steady_stretches_repeat_one_round)
{
    const struct {
        Operation operation;
        const char *selector, *algorithm;
        int n_steady;
    } cases[] = {
        {COLL_ALLREDUCE, NULL, "ring", 10 + 11},   {COLL_ALLREDUCE, NULL, "segmented-ring", 3 * 10 + 11},
        {COLL_ALLREDUCE, "nccl", "ring", 10 + 11}, {COLL_REDUCE_SCATTER, "nccl", "ring", 10},
        {COLL_ALLGATHER, NULL, "ring", 11},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Trial trial = {cases[i].operation,      cases[i].selector,   cases[i].algorithm, .size = 12,
                       .count = (36 << 20) + 5, .ranks_per_node = 4, .n_rails = 2};
        NodeLayout *layout = trial_layout(&trial);
        Collective call = trial_select(&trial, layout, NULL);
        cr_expect_eq(count_steady_rounds(&call), cases[i].n_steady, "case %zu", i);
        node_layout_free(layout);
    }
}
