#include "collectives/patterns/partition.h"

/* The longest run of at most `n` blocks from `first` on that lies end to end; `taken` gets their number. */
static Span next_run(const Partition *partition, int first, int n, int *taken)
{
    int limit = MIN(n, partition->size - first);
    *taken = partition->listed.counts ? 1 : limit;
    Span run = partition_range(partition, first, first + *taken);
    for (; *taken < limit; ++*taken) {
        Span block = partition_block(partition, first + *taken);
        if (block.offset != run.offset + (ptrdiff_t)run.count)
            break;
        run.count += block.count;
    }
    return run;
}

size_t partition_sum(const Partition *partition, int first, int n)
{
    size_t sum = 0;
    for (int done = 0, taken; done < n; done += taken)
        sum += next_run(partition, wrap(first + done, partition->size), n - done, &taken).count;
    return sum;
}

static void copy_runs(const Partition *partition, int first, Buffer buffer, Place packed, bool pack,
                      Round *round)
{
    for (int done = 0, taken; done < partition->size; done += taken) {
        Span run = next_run(partition, wrap(first + done, partition->size), partition->size - done, &taken);
        Place spread = {buffer, run.offset};
        round_copy(round, pack ? spread : packed, pack ? packed : spread, run.count);
        packed = place_after(packed, run.count);
    }
}

void partition_pack(const Partition *partition, int first, Buffer buffer, Place packed, Round *round)
{
    copy_runs(partition, first, buffer, packed, true, round);
}

void partition_unpack(const Partition *partition, int first, Place packed, Buffer buffer, Round *round)
{
    copy_runs(partition, first, buffer, packed, false, round);
}
