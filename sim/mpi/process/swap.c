#include "sim/mpi/process/swap.h"

#include "sim/mpi/process/state.h"

typedef struct {
    void *address;
    unsigned size, offset;
} Region;

enum { MAX_REGIONS = 24 };

static Region regions[MAX_REGIONS];
static int n_regions;
static GByteArray *initial_values;

void swap_region(void *address, size_t size, const void *initial)
{
    for (int i = 0; i < n_regions; i++)
        if (regions[i].address == address)
            return;
    g_assert(n_regions < MAX_REGIONS);
    if (!initial_values)
        initial_values = g_byte_array_new();
    regions[n_regions++] = (Region){address, (unsigned)size, initial_values->len};
    g_byte_array_append(initial_values, initial, (guint)size);
}

static void save(Process *process)
{
    if (process->swapped_size < initial_values->len) {
        process->swapped_size = initial_values->len;
        process->swapped = g_realloc(process->swapped, process->swapped_size);
    }
    for (const Region *region = regions; region < regions + n_regions; region++)
        memcpy(process->swapped + region->offset, region->address, region->size);
}

static void restore(const Process *process)
{
    for (const Region *region = regions; region < regions + n_regions; region++) {
        const guint8 *values =
            region->offset < process->swapped_size ? process->swapped : initial_values->data;
        memcpy(region->address, values + region->offset, region->size);
    }
}

void swap_ranks(Rank *previous, Rank *next)
{
    if (n_regions == 0)
        return;
    if (previous)
        save(*rank_process(previous));
    restore(*rank_process(next));
}
