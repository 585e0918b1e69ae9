/* Bruck's all-to-all (Bruck et al., 1997).
 * Needs: equal blocks.
 * Cost:  ceil(log2 p)(alpha + np/2 beta) for blocks of n, and the copies that bundle them. */
#include "collectives/algorithms.h"
#include "collectives/patterns/partition.h"

static size_t scratch_count(const Collective *call)
{
    return call->size * call->count;
}

/* Copies the blocks whose slot has `bit` set, between scratch and `bundle`. */
static void copy_bundle(const Collective *call, int bit, Place bundle, bool pack, Round *round)
{
    size_t total = 0;
    for (int slot = bit; slot < call->size; slot += 2 * bit) {
        size_t count = MIN(bit, call->size - slot) * call->count;
        Place spread = in_scratch(slot * call->count), packed = place_after(bundle, total);
        round_copy(round, pack ? spread : packed, pack ? packed : spread, count);
        total += count;
    }
}

static size_t bundle_count(const Collective *call, int bit)
{
    int whole = call->size / (2 * bit) * bit, rest = call->size % (2 * bit) - bit;
    return (whole + MAX(rest, 0)) * call->count;
}

/* Slot k of scratch holds a block that travels k ranks in all. Until the end, the output holds the bundles.
 */
static bool make_round(const Collective *call, int lane G_GNUC_UNUSED, int index, Round *round)
{
    int last = ceil_log2(call->size);
    if (index > last)
        return false;
    Place outgoing = in_output(0), incoming = in_output(call->size / 2 * call->count);
    if (index == 0) {
        Partition blocks = partition_of(call, call->input);
        partition_pack(&blocks, call->rank, BUFFER_INPUT, in_scratch(0), round);
    } else {
        int bit = 1 << (index - 1);
        round_receive(round, wrap(call->rank - bit, call->size), incoming, bundle_count(call, bit));
        round_send(round, wrap(call->rank + bit, call->size), outgoing, bundle_count(call, bit));
        copy_bundle(call, bit, incoming, false, round);
    }
    if (index < last) {
        copy_bundle(call, 1 << index, outgoing, true, round);
        return true;
    }
    for (int slot = 0; slot < call->size; slot++)
        round_copy(round, in_scratch(slot * call->count),
                   in_output(wrap(call->rank - slot, call->size) * call->count), call->count);
    return true;
}

const Algorithm alltoall_bruck = {
    .name = "bruck",
    .help = "Blocks are forwarded in bundles at doubling distances",
    .scratch_count = scratch_count,
    .round = make_round,
};
