#include "collectives/layout.h"
#include "tests/support/support.h"
#include "tests/unit/collectives/trial.h"

#include <criterion/criterion.h>

enum { KIB = 1024, MIB = 1024 * KIB };

static Collective chosen(Trial trial)
{
    return trial_select(&trial, trial_layout(&trial), NULL);
}

Test(selectors, choose_as_their_libraries_do)
{
    const struct {
        const char *selector;
        Operation operation;
        int size;
        size_t bytes;
        const char *expected;
    } cases[] = {
        {"openmpi", COLL_ALLREDUCE, 8, 8 * KIB - 1, "recursive-doubling"},
        {"openmpi", COLL_ALLREDUCE, 8, 8 * KIB, "rabenseifner"},
        {"openmpi", COLL_ALLREDUCE, 32, 127, "ring"},
        {"openmpi", COLL_ALLREDUCE, 32, 8, "recursive-doubling"}, /* the ring hands over too few elements */
        {"openmpi", COLL_ALLREDUCE, 128, KIB, "reduce-bcast"},
        {"openmpi", COLL_ALLREDUCE, 131072, 256 * MIB, "rabenseifner"},
        {"openmpi", COLL_BCAST, 16, MIB, "scatter-allgather"},
        {"openmpi", COLL_BCAST, 64, MIB, "knomial"},
        {"openmpi", COLL_ALLTOALL, 64, 512, "bruck"},
        {"openmpi", COLL_ALLTOALL, 64, MIB, "pairwise"},
        {"openmpi", COLL_ALLGATHER, 6, 8, "bruck"}, /* recursive doubling hands over all but powers of two */
        {"openmpi-4.0", COLL_ALLREDUCE, 8, 9999, "recursive-doubling"},
        {"openmpi-4.0", COLL_ALLREDUCE, 8, 8 * MIB, "ring"},
        {"openmpi-4.0", COLL_ALLREDUCE, 8, 9 * MIB, "segmented-ring"},
        {"openmpi-4.0", COLL_BCAST, 16, 64 * KIB, "split-binary-tree"},
        {"openmpi-4.0", COLL_BCAST, 16, 16 * MIB, "chain"},
        {"openmpi-5", COLL_ALLREDUCE, 16, MIB, "hierarchical"},
        {"openmpi-5", COLL_ALLREDUCE, 4, MIB, "rabenseifner"}, /* one node */
        {"nccl", COLL_ALLREDUCE, 256, KIB, "double-binary-tree"},
        {"nccl", COLL_ALLREDUCE, 16, 1024 * MIB, "ring"},
        {"nccl", COLL_BCAST, 16, MIB, "chain"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Trial trial = {cases[i].operation,      cases[i].selector,   .size = cases[i].size,
                       .count = cases[i].bytes, .ranks_per_node = 4, .n_rails = 4};
        cr_expect_str_eq(chosen(trial).algorithm->name, cases[i].expected, "case %zu", i);
    }
}

Test(selectors, nccl_moves_from_ll_to_simple_and_to_more_channels_as_calls_grow)
{
    Trial trial = {COLL_ALLREDUCE,      "nccl",      "ring", .size = 16, .count = 64,
                   .ranks_per_node = 4, .n_rails = 4};
    Collective small = chosen(trial);
    trial.count = 16 * MIB;
    Collective middling = chosen(trial);
    trial.count = 1024 * MIB;
    Collective large = chosen(trial);
    cr_expect(small.kernel.framing == FRAMING_LL && small.algorithm->lanes(&small) == 1);
    cr_expect_eq(middling.kernel.framing, FRAMING_LL128);
    cr_expect(large.kernel.framing == FRAMING_SIMPLE && large.algorithm->lanes(&large) == 4);
}

/* The elements that leave each node on each rail. */
static void count_crossings(Collective call, size_t *crossings)
{
    const NodeLayout *layout = call.layout;
    Round round = {0};
    for (call.rank = 0; call.rank < call.size; call.rank++)
        for (int lane = 0; lane < call.algorithm->lanes(&call); lane++)
            for (int index = 0; round.length = 0, call.algorithm->round(&call, lane, index, &round); index++)
                for (const Step *step = round.steps; step < round.steps + round.length; step++)
                    if (step->kind == STEP_SEND && layout->node_of[step->peer] != layout->node_of[call.rank])
                        crossings[layout->node_of[call.rank] * layout->n_rails + step->rail] += step->count;
}

Test(selectors, nccl_loads_every_rail_of_every_node_alike)
{
    enum { N_NODES = 6, N_RAILS = 2, SIZE = 4 * N_NODES, COUNT = SIZE * MIB };
    Trial trial = {COLL_ALLREDUCE,
                   "nccl",
                   "ring",
                   .size = SIZE,
                   .count = COUNT,
                   .placement = PLACED_CYCLIC,
                   .ranks_per_node = 4,
                   .n_rails = N_RAILS};
    size_t ring[N_NODES * N_RAILS] = {0}, tree[N_NODES * N_RAILS] = {0};
    count_crossings(chosen(trial), ring);
    trial.algorithm = "tree";
    count_crossings(chosen(trial), tree);
    for (int i = 0; i < N_NODES * N_RAILS; i++) {
        cr_expect_eq(ring[i], 2 * (SIZE - 1) * MIB / N_RAILS);
        cr_expect(tree[i] >= COUNT / N_RAILS && tree[i] <= 2 * COUNT / N_RAILS);
    }
}

Test(selectors, a_group_with_one_rank_a_node_keeps_to_that_ranks_rail)
{
    NodeLayout *layout = node_layout_new((int[]){7, 3, 9}, 3, 8);
    node_layout_set_rails(layout, (int[]){5, 5, 5});
    Collective call =
        trial_select(&(Trial){COLL_ALLREDUCE, "nccl", "ring", .size = 3, .count = MIB}, layout, NULL);
    Round round = {0};
    call.algorithm->round(&call, 0, 1, &round);
    cr_expect_eq(call.algorithm->lanes(&call), 1);
    cr_expect(round.steps[1].kind == STEP_SEND && round.steps[1].rail == 5);
}

Test(selectors, a_forced_algorithm_is_refused_by_name_and_never_swapped)
{
    GError *error = NULL;
    Trial trial = {COLL_ALLREDUCE, NULL, "ring", .size = 8, .count = 1, .non_commutative = true};
    cr_assert_null(trial_select(&trial, trial_layout(&trial), &error).algorithm);
    assert_contains(error->message,
                    "'ring' cannot run this call on 8 ranks: it needs a commutative operation");
    trial.non_commutative = false;
    cr_assert_str_eq(chosen(trial).algorithm->name, "ring");
}

Test(selectors, a_misspelt_algorithm_gets_a_suggestion)
{
    GError *error = NULL;
    const char *key = NULL;
    cr_assert_not(collectives_config_check(&(CollectivesConfig){.forced[COLL_ALLREDUCE] = "rabensiefner"},
                                           &key, &error));
    cr_assert_str_eq(key, "allreduce");
    assert_contains(error->message, "'rabenseifner'");
}

Test(selectors, every_operation_has_its_key)
{
    for (Operation operation = 0; operation < COLL_COUNT; operation++)
        cr_expect_eq(params_find(collectives_params, operation_name(operation))->offset,
                     offsetof(CollectivesConfig, forced) + operation * sizeof(char *));
}
