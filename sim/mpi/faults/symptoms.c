#include "sim/mpi/faults/symptoms.h"

#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/faults/digest.h"
#include "sim/mpi/faults/strikes.h"

#include <zlib.h>

typedef struct {
    const char *name;
    bool was_seen, awaits_step;
} Symptom;

static Symptom first_nan = {"first_nan"}, replicas_differ = {"replicas_differ"};
static bool is_on, is_restarted;

void symptoms_start(const json_t *saved)
{
    is_on = true;
    is_restarted = saved;
    first_nan.was_seen = json_is_true(json_object_get(saved, first_nan.name));
    replicas_differ.was_seen = json_is_true(json_object_get(saved, replicas_differ.name));
}

static void record_figure(const Symptom *symptom, const char *suffix, double value)
{
    g_autofree char *name = g_strconcat(symptom->name, suffix, NULL);
    record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(), .values = {value}, .name = name});
}

static void assign_step(Symptom *symptom, int step)
{
    if (symptom->awaits_step)
        record_figure(symptom, "_step", step);
    symptom->awaits_step = false;
}

/* It belongs to the first step that is printed after the call began, which a faster rank may have done
 * already. */
static void notice(Symptom *symptom, const Request *request)
{
    symptom->was_seen = symptom->awaits_step = true;
    record_figure(symptom, "_s", world_now_s());
    record_figure(symptom, "_rank", request->comm->owner->index);
    if (steps_last() > request->step)
        assign_step(symptom, steps_last());
}

void symptoms_reach_step(int step)
{
    assign_step(&first_nan, step);
    assign_step(&replicas_differ, step);
}

#define DEFINE_HAS_NAN(name, Real)                                  \
    static bool name(const char *bytes, size_t count)               \
    {                                                               \
        int n_found = 0;                                            \
        for (size_t i = 0; i < count; i++) {                        \
            Real value;                                             \
            memcpy(&value, bytes + i * sizeof value, sizeof value); \
            n_found |= __builtin_isnan(value);                      \
        }                                                           \
        return n_found;                                             \
    }
DEFINE_HAS_NAN(floats_have_nan, float)
DEFINE_HAS_NAN(doubles_have_nan, double)

static bool has_nan(Numbers numbers)
{
    return numbers.is_real && (numbers.element_bytes == sizeof(float) ? floats_have_nan : doubles_have_nan)(
                                  numbers.bytes, numbers.count);
}

static bool gives_replicas(Operation operation)
{
    return operation == COLL_BCAST || operation == COLL_ALLREDUCE || operation == COLL_ALLGATHER ||
           operation == COLL_ALLGATHERV;
}

typedef struct {
    uint32_t context, checksum;
    uint64_t number;
} FirstResult;

/* An entry stays until a later meeting has the same address. */
static void compare_replicas(const Request *request, Meeting *meeting, uint32_t checksum)
{
    static GHashTable *by_meeting;
    if (!by_meeting)
        by_meeting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FirstResult ours = {request->comm->team->context, checksum, meeting->number};
    const FirstResult *first = g_hash_table_lookup(by_meeting, meeting);
    if (!first || first->context != ours.context || first->number != ours.number)
        g_hash_table_insert(by_meeting, meeting, g_memdup2(&ours, sizeof ours));
    else if (first->checksum != checksum)
        notice(&replicas_differ, request);
}

/* Their padding is whatever the memory held. */
static bool has_padding(const Datatype *type)
{
    NumberKind kind = type && type->made_of ? type->made_of->kind : NUMBER_NONE;
    return kind == NUMBER_LONG_DOUBLE || kind == NUMBER_LONG_DOUBLE_COMPLEX || kind == NUMBER_LONG_DOUBLE_INT;
}

void symptoms_inspect(const Request *request, Meeting *meeting, const Operand *output)
{
    const Datatype *type = operand_type(output);
    if (!is_on || !output->bytes || has_padding(type))
        return;
    uint32_t checksum = 0;
    for (int i = 0; i < MAX(output->n_blocks, 1); i++) {
        char *bytes = output->bytes + (output->n_blocks ? output->offsets[i] : 0);
        size_t size_bytes = output->n_blocks ? output->counts[i] : output->size_bytes;
        checksum = (uint32_t)crc32_z(checksum, (const Bytef *)bytes, size_bytes);
        if (!first_nan.was_seen && has_nan(strikes_numbers(type, bytes, size_bytes)))
            notice(&first_nan, request);
    }
    checksum = MAX(checksum, 1);
    if (!replicas_differ.was_seen && !meeting->mismatched && gives_replicas(meeting->signature.operation))
        compare_replicas(request, meeting, checksum);
    digest_note(&meeting->signature, request->comm->team->size, request->comm->owner->index, checksum);
}

json_t *symptoms_conclude(void)
{
    if (steps_last() >= 0)
        symptoms_reach_step(steps_last() + 1);
    if (is_on)
        digest_record(is_restarted);
    return json_pack("{s:b s:b}", first_nan.name, first_nan.was_seen, replicas_differ.name,
                     replicas_differ.was_seen);
}
