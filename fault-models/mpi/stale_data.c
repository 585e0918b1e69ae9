/* A buffer is read before it has been refilled, so it holds what the last matching call of the same size had
 * there. When it strikes several calls in a row, the data stays as it was before the first. */
#include "fault-models/mpi/corruption.h"

typedef struct {
    GHashTable *by_size;
} Memory;

static const Param params[] = {SPOT_PARAMS("How many numbers in a row; by default all"), {0}};

static GHashTable *earlier_data(const Fault *fault)
{
    Memory *memory = fault->state;
    if (!memory->by_size)
        memory->by_size = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return memory->by_size;
}

static bool remember(Fault *fault, Numbers numbers)
{
    size_t size_bytes = numbers.count * numbers.element_bytes;
    g_hash_table_insert(earlier_data(fault), GSIZE_TO_POINTER(size_bytes),
                        g_memdup2(numbers.bytes, size_bytes));
    return false;
}

static bool restore(Fault *fault, Numbers numbers)
{
    const char *earlier =
        g_hash_table_lookup(earlier_data(fault), GSIZE_TO_POINTER(numbers.count * numbers.element_bytes));
    if (!earlier) {
        remember(fault, numbers);
        return fault_miss(fault, "it has seen no earlier call of that size; raise 'nth'");
    }
    Numbers struck = numbers;
    return spot_narrow(fault, false, &struck) &&
           numbers_overwrite(fault, struck, earlier + ((char *)struck.bytes - (char *)numbers.bytes));
}

static void observe(Fault *fault, Tampering *out)
{
    *out = spot_tampering(fault, remember);
}

static void tamper(Fault *fault, const WatchedCall *call G_GNUC_UNUSED, Tampering *out)
{
    *out = spot_tampering(fault, restore);
}

static void forget(Fault *fault)
{
    g_hash_table_unref(earlier_data(fault));
}

const FaultModel fault_stale_data = {
    .name = "stale-data",
    .help = "A rank sends or receives the data of its previous matching call of that size",
    .targets = RANK_OR_NODE,
    .params = params,
    .config_size = sizeof(Spot),
    .state_size = sizeof(Memory),
    .check = spot_check,
    .clear = forget,
    .harm = HARMS_DATA,
    .needs = spot_needs,
    .tamper = tamper,
    .observe = observe,
};
