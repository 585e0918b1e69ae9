#include "sim/mpi/faults/strikes.h"

#include "sim/mpi/core/world.h"
#include "sim/mpi/faults/gate.h"

typedef struct {
    Tap tap;
    GArray *tamperings;
    Numbers form; /* of the call's data */
    int n_sent;
    GPtrArray *copies; /* that messages carry in place of the right data */
} Strike;

static uint64_t n_corrupted;

Numbers strikes_numbers(const Datatype *type, void *bytes, size_t size_bytes)
{
    const Datatype *basic = type ? type->made_of : NULL;
    NumberKind kind = basic ? basic->kind : NUMBER_NONE;
    bool is_complex = kind == NUMBER_FLOAT_COMPLEX || kind == NUMBER_DOUBLE_COMPLEX;
    size_t element_bytes = basic ? MAX(basic->size_bytes / (is_complex ? 2 : 1), 1) : 1;
    return (Numbers){bytes, size_bytes / element_bytes, element_bytes,
                     is_complex || kind == NUMBER_FLOAT || kind == NUMBER_DOUBLE};
}

void strikes_count(const Tampering *tampering)
{
    tampering->fault->cause.hits++;
    n_corrupted += tampering->fault->spec->model->harm != HARMS_TIME;
}

void strikes_record(void)
{
    if (n_corrupted)
        record(world.recorder, (Record){RECORD_FIGURE, .time_s = world_now_s(),
                                        .values = {(double)n_corrupted}, .name = "corrupted"});
}

static void corrupt(const Tampering *tampering, Numbers numbers)
{
    if (numbers.bytes && numbers.count && tampering->corrupt(tampering->fault, numbers))
        strikes_count(tampering);
}

static void corrupt_all(const Tap *tap, TamperKind kind, Numbers numbers)
{
    const GArray *tamperings = ((const Strike *)tap)->tamperings;
    for (guint i = 0; i < tamperings->len; i++)
        if (g_array_index(tamperings, Tampering, i).kind == kind)
            corrupt(&g_array_index(tamperings, Tampering, i), numbers);
}

static void strike_input(Tap *tap, const Datatype *type, void *bytes, size_t size_bytes)
{
    corrupt_all(tap, TAMPER_INPUT, strikes_numbers(type, bytes, size_bytes));
}

static void strike_output(Tap *tap, const Datatype *type, void *bytes, size_t size_bytes)
{
    corrupt_all(tap, TAMPER_OUTPUT, strikes_numbers(type, bytes, size_bytes));
}

static void strike_data(Strike *strike, const Tampering *tampering, Post *post)
{
    Numbers numbers = strike->form;
    numbers.count = post->size_bytes / numbers.element_bytes;
    if (!numbers.count || !post->data) {
        fault_miss(tampering->fault, "message %d of the call is empty", tampering->hop);
    } else if (tampering->kind == TAMPER_HOP) {
        numbers.bytes = post->data = g_memdup2(post->data, post->size_bytes);
        g_ptr_array_add(strike->copies, numbers.bytes);
        corrupt(tampering, numbers);
    } else if (tampering->kept_share < 1) {
        post->size_bytes = (size_t)((double)numbers.count * tampering->kept_share) * numbers.element_bytes;
        strikes_count(tampering);
    }
}

static void strike_message(Tap *tap, Post *post)
{
    Strike *strike = (Strike *)tap;
    const Tampering *fate = NULL;
    strike->n_sent++;
    for (guint i = 0; i < strike->tamperings->len; i++) {
        const Tampering *tampering = &g_array_index(strike->tamperings, Tampering, i);
        if (tampering->kind < TAMPER_HOP || tampering->hop != strike->n_sent)
            continue;
        if (tampering->kind <= TAMPER_TRUNCATE)
            strike_data(strike, tampering, post);
        else if (!fate)
            fate = tampering;
    }
    if (fate) {
        strikes_count(fate);
        gate_send(post, fate->kind, fate->delay_s);
    } else {
        mail_send(post);
    }
}

static void strike_free(Tap *tap)
{
    Strike *strike = (Strike *)tap;
    for (guint i = 0; i < strike->tamperings->len; i++) {
        const Tampering *tampering = &g_array_index(strike->tamperings, Tampering, i);
        if (tampering->kind >= TAMPER_HOP && tampering->hop > strike->n_sent)
            fault_miss(tampering->fault, "there is no hop %d: the rank sent %d messages in the call",
                       tampering->hop, strike->n_sent);
    }
    g_array_unref(strike->tamperings);
    g_ptr_array_unref(strike->copies);
    g_free(strike);
}

Tap *strikes_tap_new(GArray *tamperings, const Datatype *type)
{
    TamperKind last = TAMPER_NOTHING;
    for (guint i = 0; tamperings && i < tamperings->len; i++)
        last = MAX(last, g_array_index(tamperings, Tampering, i).kind);
    if (last < TAMPER_INPUT)
        return NULL;
    Strike *strike = g_new(Strike, 1);
    *strike = (Strike){{strike_input, strike_output, last >= TAMPER_HOP ? strike_message : NULL, strike_free},
                       g_array_ref(tamperings),
                       strikes_numbers(type, NULL, 0),
                       .copies = g_ptr_array_new_with_free_func(g_free)};
    return &strike->tap;
}
