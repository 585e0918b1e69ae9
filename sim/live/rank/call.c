#include "sim/live/rank/call.h"

#include "sim/live/rank/faults.h"
#include "sim/live/rank/history.h"
#include "sim/live/rank/session.h"

#include <unistd.h>

bool calls_are_watched;

/* What a derived type is made of; MPI_BYTE for a mixture. */
static MPI_Datatype basic_type(MPI_Datatype type)
{
    int n_integers, n_addresses, n_types, combiner;
    PMPI_Type_get_envelope(type, &n_integers, &n_addresses, &n_types, &combiner);
    if (n_types == 0)
        return type;
    g_autofree int *integers = g_new(int, n_integers + 1);
    g_autofree MPI_Aint *addresses = g_new(MPI_Aint, n_addresses + 1);
    g_autofree MPI_Datatype *types = g_new(MPI_Datatype, n_types);
    PMPI_Type_get_contents(type, n_integers, n_addresses, n_types, integers, addresses, types);
    MPI_Datatype basic = basic_type(types[0]);
    for (int i = 1; i < n_types; i++)
        if (basic_type(types[i]) != basic)
            return MPI_BYTE;
    return basic;
}

static size_t type_bytes(MPI_Datatype type)
{
    int size = 0;
    if (type && type != MPI_DATATYPE_NULL)
        PMPI_Type_size(type, &size);
    return (size_t)size;
}

static size_t data_bytes(Data data)
{
    return data.count > 0 ? (size_t)data.count * type_bytes(data.type) : 0;
}

static bool is_real(MPI_Datatype basic)
{
    return basic == MPI_FLOAT || basic == MPI_DOUBLE;
}

static WatchedCall describe(const Call *call)
{
    size_t input_bytes = data_bytes(call->input), output_bytes = data_bytes(call->output);
    WatchedCall watched = {call->kind, .traits = IS_ENTERED,
                           .size_bytes = input_bytes ? input_bytes : output_bytes};
    if (call->kind == CALL_INIT)
        return (WatchedCall){CALL_INIT, .traits = IS_INIT};
    watched.traits |= (input_bytes ? HAS_INPUT : 0) | (output_bytes ? HAS_OUTPUT : 0);
    watched.traits |=
        (call->kind != CALL_RECV ? MAY_SEND : 0) | (call->kind >= CALL_BARRIER ? IS_COLLECTIVE : 0);
    if (watched.size_bytes && is_real(basic_type(input_bytes ? call->input.type : call->output.type)))
        watched.traits |= HAS_REALS;
    const void *const arguments[N_ARGUMENTS] = {
        [ARGUMENT_COUNT] = call->count, [ARGUMENT_DATATYPE] = call->type, [ARGUMENT_OP] = call->op,
        [ARGUMENT_ROOT] = call->root,   [ARGUMENT_COMM] = call->comm,     [ARGUMENT_ADDRESS] = call->address,
        [ARGUMENT_PEER] = call->peer,   [ARGUMENT_TAG] = call->tag};
    for (int i = 0; i < N_ARGUMENTS; i++)
        watched.traits |= arguments[i] ? HAS_ARGUMENT(i) : 0;
    return watched;
}

/* Leaves the corrupted data at `target`, laid out as `data` is. */
static void corrupt(const Tampering *tampering, Data data, void *target)
{
    int size = (int)data_bytes(data), position = 0;
    g_autofree char *packed = g_malloc(size);
    PMPI_Pack(data.address, (int)data.count, data.type, packed, size, &position, MPI_COMM_SELF);
    MPI_Datatype basic = basic_type(data.type);
    size_t element_bytes = type_bytes(basic);
    if (tampering->corrupt(tampering->fault,
                           (Numbers){packed, (size_t)size / element_bytes, element_bytes, is_real(basic)}))
        faults_count_hit(tampering);
    PMPI_Unpack(packed, size, &(int){0}, target, (int)data.count, data.type, MPI_COMM_SELF);
}

/* The program's own buffer stays right. */
static void corrupt_input(Call *call, const Tampering *tampering)
{
    Data *input = &call->input;
    if (!data_bytes(*input))
        return;
    char *target = (char *)input->address;
    if (!call->copy) {
        MPI_Aint lower, extent, true_lower, true_extent;
        PMPI_Type_get_extent(input->type, &lower, &extent);
        PMPI_Type_get_true_extent(input->type, &true_lower, &true_extent);
        call->copy = g_malloc0((gsize)((input->count - 1) * extent + true_extent));
        target = (char *)call->copy - true_lower;
    }
    corrupt(tampering, *input, target);
    *call->address = input->address = target;
}

/* A handle counts as its number, which is what Fortran sees. */
static void flip_argument(const Call *call, Argument argument, int bit)
{
    int mask = (int)(1U << bit);
    int *const integers[N_ARGUMENTS] = {[ARGUMENT_COUNT] = call->count,
                                        [ARGUMENT_ROOT] = call->root,
                                        [ARGUMENT_PEER] = call->peer,
                                        [ARGUMENT_TAG] = call->tag};
    if (integers[argument])
        *integers[argument] ^= mask;
    else if (argument == ARGUMENT_DATATYPE)
        *call->type = PMPI_Type_f2c(PMPI_Type_c2f(*call->type) ^ mask);
    else if (argument == ARGUMENT_OP)
        *call->op = PMPI_Op_f2c(PMPI_Op_c2f(*call->op) ^ mask);
    else if (argument == ARGUMENT_COMM)
        *call->comm = PMPI_Comm_f2c(PMPI_Comm_c2f(*call->comm) ^ mask);
    else
        *call->address = (const void *)((uintptr_t)*call->address ^ (uintptr_t)1 << bit);
}

static _Noreturn void refuse(const Call *call, const Tampering *tampering, const char *what)
{
    session_end_job(
        ENDING_REFUSED,
        "%s: a live run cannot strike %s (rank %d's %s); aim the fault at another call with call=",
        tampering->fault->spec->model->name, what, session.shared->rank, call_names[call->kind]);
}

/* A delay of a collective's first message holds the rank back from all of it. */
static void check_reach(const Call *call, const Tampering *tampering)
{
    bool is_first = tampering->hop == 1 && (call->kind == CALL_SEND || tampering->kind == TAMPER_DELAY);
    if (tampering->kind >= TAMPER_HOP && !is_first)
        refuse(call, tampering, "the messages inside a call");
    if (tampering->kind == TAMPER_OUTPUT && call->request)
        refuse(call, tampering, "the result of a non-blocking call");
    if (tampering->kind == TAMPER_DUPLICATE || tampering->kind == TAMPER_REORDER ||
        tampering->kind == TAMPER_TRUNCATE)
        refuse(call, tampering, "a message in this way");
}

/* Returns whether the call is still to be made. */
static bool tamper(Call *call, const Tampering *tampering)
{
    static const int errors[] = {[CALL_ERROR_OTHER] = MPI_ERR_OTHER,
                                 [CALL_ERROR_INTERN] = MPI_ERR_INTERN,
                                 [CALL_ERROR_NO_MEM] = MPI_ERR_NO_MEM,
                                 [CALL_ERROR_TRUNCATE] = MPI_ERR_TRUNCATE};
    check_reach(call, tampering);
    if (tampering->kind == TAMPER_INPUT || tampering->kind == TAMPER_HOP)
        corrupt_input(call, tampering);
    else if (tampering->kind != TAMPER_OUTPUT)
        faults_count_hit(tampering);
    switch (tampering->kind) {
    case TAMPER_PAUSE:
    case TAMPER_DELAY:
        faults_pause(tampering->delay_s);
        return true;
    case TAMPER_HANG:
        for (;;)
            pause();
    case TAMPER_FAIL:
        call->result = errors[tampering->error];
        PMPI_Comm_call_errhandler(call->comm ? *call->comm : MPI_COMM_WORLD, call->result);
        return false;
    case TAMPER_ARGUMENT:
        flip_argument(call, tampering->argument, tampering->bit);
        return true;
    default:
        return tampering->kind != TAMPER_SKIP && tampering->kind != TAMPER_DROP;
    }
}

bool call_begin(Call *call)
{
    if (!calls_are_watched)
        return true;
    faults_enter_mpi();
    if (!faults_watch_calls() || (call->peer && *call->peer == MPI_PROC_NULL))
        return true;
    call->tamperings = g_array_new(false, false, sizeof(Tampering));
    faults_watch(describe(call), call->tamperings);
    bool is_made = true;
    for (guint i = 0; is_made && i < call->tamperings->len; i++)
        is_made = tamper(call, &g_array_index(call->tamperings, Tampering, i));
    if (!is_made && call->request)
        *call->request = MPI_REQUEST_NULL;
    return is_made;
}

/* A request's copy is needed until it completes, which it has when its handle comes round again. */
static void keep_copy(MPI_Request request, void *copy)
{
    static GMutex lock;
    static GHashTable *copies;
    g_mutex_lock(&lock);
    if (!copies)
        copies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(copies, request, copy);
    g_mutex_unlock(&lock);
}

int call_end(Call *call, int result)
{
    if (!calls_are_watched)
        return result;
    for (guint i = 0; call->tamperings && result == MPI_SUCCESS && i < call->tamperings->len; i++) {
        const Tampering *tampering = &g_array_index(call->tamperings, Tampering, i);
        if (tampering->kind == TAMPER_OUTPUT && data_bytes(call->output))
            corrupt(tampering, call->output, (void *)call->output.address);
    }
    g_clear_pointer(&call->tamperings, g_array_unref);
    if (call->copy && call->request)
        keep_copy(*call->request, call->copy);
    else
        g_free(call->copy);
    if (call->kind >= CALL_BARRIER && result == MPI_SUCCESS) {
        bool is_whole =
            !call->request && data_bytes(call->output) && basic_type(call->output.type) == call->output.type;
        history_note(call->kind, MAX(data_bytes(call->input), data_bytes(call->output)),
                     is_whole ? call->output.address : NULL, data_bytes(call->output));
    }
    faults_leave_mpi();
    return result;
}
