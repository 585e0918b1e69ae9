#include "sim/mpi/messages/algorithm_log.h"

#include "sim/mpi/core/world.h"

typedef struct {
    Operation operation;
    const Algorithm *algorithm;
    int n_ranks;
    size_t n_calls, least_bytes, most_bytes;
} Use;

static Use *uses;
static size_t n_uses;

void algorithm_log_note(const Collective *call, const Algorithm *algorithm)
{
    size_t i = 0;
    while (i < n_uses && (uses[i].algorithm != algorithm || uses[i].operation != call->operation ||
                          uses[i].n_ranks != call->size))
        i++;
    if (i == n_uses) {
        uses = g_renew(Use, uses, ++n_uses);
        uses[i] = (Use){call->operation, algorithm, call->size, .least_bytes = SIZE_MAX};
    }
    size_t size_bytes = call->count * call->element_bytes;
    uses[i].n_calls++;
    uses[i].least_bytes = MIN(uses[i].least_bytes, size_bytes);
    uses[i].most_bytes = MAX(uses[i].most_bytes, size_bytes);
}

void algorithm_log_record(void)
{
    record(world.recorder,
           (Record){RECORD_COLUMNS, .name = "algorithms",
                    .text = "operation\talgorithm\tranks\tcalls\tsmallest_bytes\tlargest_bytes"});
    for (const Use *use = uses; use < uses + n_uses; use++) {
        g_autofree char *row =
            g_strdup_printf("%s\t%s\t%d\t%zu\t%zu\t%zu", operation_name(use->operation), use->algorithm->name,
                            use->n_ranks, use->n_calls, use->least_bytes, use->most_bytes);
        record(world.recorder,
               (Record){RECORD_ROW, .time_s = world_now_s(), .name = "algorithms", .text = row});
    }
}
