#include "tests/unit/collectives/trial.h"

#include "collectives/layout.h"

#include <criterion/criterion.h>
#include <string.h>

static const Value UNTOUCHED = {7, 7};

typedef struct {
    size_t *counts;
    ptrdiff_t *offsets;
    size_t sum, extent;
} Listing;

typedef struct {
    Listing input, output;
    Vector own_input,
        own_output; /* what is allocated; in place, one of the member's buffers lies in the other */
} Storage;

static Value datum(int rank, size_t index)
{
    uint64_t bits = (((uint64_t)rank << 32 | index) + 1) * 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9u;
    return (Value){(uint32_t)(bits >> 32) | 1, (uint32_t)(bits ^ bits >> 31)};
}

static bool is_listed(const Trial *trial)
{
    Operation operation = trial->operation;
    return operation == COLL_GATHERV || operation == COLL_SCATTERV || operation == COLL_ALLGATHERV ||
           operation == COLL_ALLTOALLV || (operation == COLL_REDUCE_SCATTER && trial->listed);
}

/* The blocks that `rank` sends or receives. Listed ones vary, and every other rank lays them out backwards
 * and with gaps, except in reduce-scatter. */
static Listing list_blocks(const Trial *trial, int rank, bool sent)
{
    Listing listing = {g_new(size_t, trial->size), g_new(ptrdiff_t, trial->size)};
    bool scattered = is_listed(trial) && trial->operation != COLL_REDUCE_SCATTER && rank % 2;
    for (int i = 0; i < trial->size; i++) {
        int peer = scattered ? trial->size - 1 - i : i;
        Value key = trial->operation != COLL_ALLTOALLV ? datum(peer, 0)
                    : sent                             ? datum(rank, peer)
                                                       : datum(peer, rank);
        listing.counts[peer] = is_listed(trial) ? key.shift % (trial->count + 1) : trial->count;
        listing.offsets[peer] = listing.extent;
        listing.sum += listing.counts[peer];
        listing.extent += listing.counts[peer] + scattered;
    }
    return listing;
}

static Vector new_vector(size_t count)
{
    Vector vector = {g_new(Value, count + 1), count};
    for (size_t i = 0; i < count; i++)
        vector.values[i] = UNTOUCHED;
    return vector;
}

static Vector block_of(Vector whole, const Listing *listing, int index)
{
    return (Vector){whole.values + listing->offsets[index], listing->counts[index]};
}

static bool gathers(Operation operation)
{
    return operation == COLL_GATHER || operation == COLL_GATHERV || operation == COLL_ALLGATHER ||
           operation == COLL_ALLGATHERV;
}

static bool scatters(Operation operation)
{
    return operation == COLL_SCATTER || operation == COLL_SCATTERV || operation == COLL_REDUCE_SCATTER;
}

static bool exchanges(Operation operation)
{
    return operation == COLL_ALLTOALL || operation == COLL_ALLTOALLV;
}

static void make_buffers(const Trial *trial, Storage *storage, Member *member)
{
    Operation operation = trial->operation;
    int rank = member->call.rank;
    bool root_reads = operation == COLL_SCATTER || operation == COLL_SCATTERV;
    bool root_writes = operation == COLL_GATHER || operation == COLL_GATHERV || operation == COLL_REDUCE;
    bool reads = operation != COLL_BCAST && (!root_reads || rank == trial->root);
    bool writes = !root_writes || rank == trial->root;
    size_t own = storage->input.counts[rank];
    Vector input = new_vector(!reads                                        ? 0
                              : scatters(operation) || exchanges(operation) ? storage->input.extent
                                                                            : own);
    Vector output = new_vector(!writes                                      ? 0
                               : gathers(operation) || exchanges(operation) ? storage->output.extent
                                                                            : own);
    storage->own_input = input;
    storage->own_output = output;
    if (trial->in_place && reads && writes && !exchanges(operation) && operation != COLL_REDUCE_SCATTER) {
        if (root_reads)
            output = block_of(input, &storage->input, rank);
        else
            input = gathers(operation) ? block_of(output, &storage->output, rank) : output;
    }
    Vector data = operation == COLL_BCAST && rank == trial->root ? output : input;
    for (size_t i = 0; i < data.count; i++)
        data.values[i] = datum(rank, i);
    member->buffers[BUFFER_INPUT] = input;
    member->buffers[BUFFER_OUTPUT] = output;
}

static void list_in_call(const Trial *trial, const Storage *storage, Collective *call)
{
    Operation operation = trial->operation;
    bool is_root = call->rank == trial->root;
    if (operation == COLL_REDUCE_SCATTER || operation == COLL_ALLGATHERV)
        call->count = storage->input.sum;
    else if (operation == COLL_GATHERV || operation == COLL_SCATTERV)
        call->count = storage->input.counts[call->rank];
    if (operation == COLL_ALLTOALLV || (operation == COLL_REDUCE_SCATTER && trial->listed) ||
        (operation == COLL_SCATTERV && is_root))
        call->input = (Blocks){storage->input.counts, storage->input.offsets};
    if (operation == COLL_ALLTOALLV || operation == COLL_ALLGATHERV || (operation == COLL_GATHERV && is_root))
        call->output = (Blocks){storage->output.counts, storage->output.offsets};
}

static Collective describe_call(const Trial *trial, const NodeLayout *layout, int rank)
{
    return (Collective){.operation = trial->operation,
                        .rank = rank,
                        .size = trial->size,
                        .root = trial->root,
                        .element_bytes = MAX(trial->element_bytes, 1),
                        .count = trial->count,
                        .commutative = !trial->non_commutative,
                        .layout = layout};
}

static bool select_algorithm(const Trial *trial, Collective *call, GError **error)
{
    CollectivesConfig config = {.nccl_ll128 = true};
    if (trial->selector &&
        !param_set(params_find(collectives_params, "selector"), &config, trial->selector, NULL))
        cr_assert_fail("no selector %s", trial->selector);
    config.forced[trial->operation] = (char *)trial->algorithm;
    call->algorithm = collectives_select(&config, call, error);
    if (trial->segment_bytes)
        call->segment_bytes = trial->segment_bytes;
    return call->algorithm;
}

Collective trial_select(const Trial *trial, const NodeLayout *layout, GError **error)
{
    Collective call = describe_call(trial, layout, 0);
    select_algorithm(trial, &call, error);
    return call;
}

NodeLayout *trial_layout(const Trial *trial)
{
    g_autofree int *nodes = g_new(int, trial->size);
    int per_node = MAX(trial->ranks_per_node, 1), n_nodes = (trial->size + per_node - 1) / per_node;
    for (int rank = 0; rank < trial->size; rank++)
        nodes[rank] = trial->placement == PLACED_BLOCK    ? 1000000 - rank / per_node
                      : trial->placement == PLACED_CYCLIC ? rank % n_nodes
                                                          : (int)(datum(rank, 1).shift % n_nodes);
    return node_layout_new(nodes, trial->size, MAX(trial->n_rails, 1));
}

static Value serial_reduction(const Trial *trial, int n_ranks, size_t index)
{
    Value sum = datum(0, index);
    for (int rank = 1; rank < n_ranks; rank++)
        sum = value_combine(sum, datum(rank, index), !trial->non_commutative);
    return sum;
}

static Value serial_element(const Trial *trial, const Storage *storages, int rank, size_t index)
{
    switch (trial->operation) {
    case COLL_BCAST:
        return datum(trial->root, index);
    case COLL_SCAN:
        return serial_reduction(trial, rank + 1, index);
    case COLL_EXSCAN:
        return rank ? serial_reduction(trial, rank, index) : trial->in_place ? datum(0, index) : UNTOUCHED;
    case COLL_REDUCE_SCATTER:
        return serial_reduction(trial, trial->size, storages[rank].input.offsets[rank] + index);
    case COLL_SCATTER:
    case COLL_SCATTERV:
        return datum(trial->root, storages[trial->root].input.offsets[rank] + index);
    default:
        return serial_reduction(trial, trial->size, index);
    }
}

static bool output_is_right(const Trial *trial, const Storage *storages, int rank, Vector output)
{
    Vector expected = new_vector(output.count);
    if (gathers(trial->operation) || exchanges(trial->operation)) {
        for (int peer = 0; output.count && peer < trial->size; peer++) {
            Vector block = block_of(expected, &storages[rank].output, peer);
            size_t start = exchanges(trial->operation) ? storages[peer].input.offsets[rank] : 0;
            for (size_t i = 0; i < block.count; i++)
                block.values[i] = datum(peer, start + i);
        }
    } else {
        for (size_t i = 0; i < output.count; i++)
            expected.values[i] = serial_element(trial, storages, rank, i);
    }
    bool same = memcmp(expected.values, output.values, output.count * sizeof(Value)) == 0;
    g_free(expected.values);
    return same;
}

static void free_storage(Storage *storage)
{
    void *blocks[] = {storage->input.counts,   storage->input.offsets,    storage->output.counts,
                      storage->output.offsets, storage->own_input.values, storage->own_output.values};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

Outcome trial_run(const Trial *trial)
{
    NodeLayout *layout = trial_layout(trial);
    g_autofree Member *members = g_new0(Member, trial->size);
    g_autofree Storage *storages = g_new0(Storage, trial->size);
    Outcome outcome = {0};
    for (int rank = 0; rank < trial->size; rank++) {
        storages[rank] = (Storage){list_blocks(trial, rank, true), list_blocks(trial, rank, false)};
        members[rank].call = describe_call(trial, layout, rank);
        list_in_call(trial, &storages[rank], &members[rank].call);
        make_buffers(trial, &storages[rank], &members[rank]);
        outcome.refused |= !select_algorithm(trial, &members[rank].call, NULL);
    }
    const char *problem = outcome.refused ? NULL : interpret(members, trial->size, trial->costs);
    for (int rank = 0; rank < trial->size && !outcome.refused && !problem; rank++) {
        if (trial->operation != COLL_BARRIER &&
            !output_is_right(trial, storages, rank, members[rank].buffers[BUFFER_OUTPUT]))
            problem = "an output differs from the serial result";
        outcome.time = MAX(outcome.time, members[rank].end_time);
    }
    if (problem)
        cr_assert_fail(
            "%s %s (%s): %s; %d ranks, root %d, count %zu of %zu B, segment %zu, in order %d, in place %d, "
            "listed %d, placement %d, %d a node, %d rails",
            operation_name(trial->operation), members[0].call.algorithm->name, trial->selector, problem,
            trial->size, trial->root, trial->count, trial->element_bytes, trial->segment_bytes,
            trial->non_commutative, trial->in_place, trial->listed, trial->placement, trial->ranks_per_node,
            trial->n_rails);
    for (int rank = 0; rank < trial->size; rank++)
        free_storage(&storages[rank]);
    node_layout_free(layout);
    return outcome;
}
