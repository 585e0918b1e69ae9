#include "sim/mpi/faults/interception.h"

#include "fault-models/injection.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/scheduler.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/faults/allocations.h"
#include "sim/mpi/faults/arguments.h"
#include "sim/mpi/faults/census.h"
#include "sim/mpi/faults/strikes.h"
#include "sim/mpi/faults/symptoms.h"

static Injector *faults;
static const FaultModel *needs_payloads;
static double *seen_compute_s; /* by rank */

static const CallKind kind_of_operation[COLL_COUNT] = {[COLL_BARRIER] = CALL_BARRIER,
                                                       [COLL_BCAST] = CALL_BCAST,
                                                       [COLL_REDUCE] = CALL_REDUCE,
                                                       [COLL_ALLREDUCE] = CALL_ALLREDUCE,
                                                       [COLL_REDUCE_SCATTER] = CALL_REDUCE_SCATTER,
                                                       [COLL_SCAN] = CALL_SCAN,
                                                       [COLL_EXSCAN] = CALL_EXSCAN,
                                                       [COLL_GATHER] = CALL_GATHER,
                                                       [COLL_GATHERV] = CALL_GATHER,
                                                       [COLL_SCATTER] = CALL_SCATTER,
                                                       [COLL_SCATTERV] = CALL_SCATTER,
                                                       [COLL_ALLGATHER] = CALL_ALLGATHER,
                                                       [COLL_ALLGATHERV] = CALL_ALLGATHER,
                                                       [COLL_ALLTOALL] = CALL_ALLTOALL,
                                                       [COLL_ALLTOALLV] = CALL_ALLTOALL};

const char *interception_refusal(void)
{
    if (!needs_payloads || !world.payload_skipped)
        return NULL;
    return g_strdup_printf(
        "%s needs real data, but this run has skipped a payload; set payload=real or raise payload_limit",
        needs_payloads->name);
}

/* At the rank's own time. NULL if the call is left alone. */
static GArray *consult(Rank *rank, WatchedCall call)
{
    static GArray *tamperings;
    if (!tamperings)
        tamperings = g_array_new(false, false, sizeof(Tampering));
    if (interception_refusal())
        ending_now(ENDING_REFUSED, "", interception_refusal());
    call.rank = rank->index;
    call.node = rank->node;
    if (call.traits & (IS_ENTERED | IS_INIT)) {
        call.compute_s = rank->compute_s - seen_compute_s[rank->index];
        seen_compute_s[rank->index] = rank->compute_s;
    }
    if (world.runtime->list_calls)
        census_note(&call);
    injector_watch(faults, &call, tamperings);
    return tamperings->len ? g_steal_pointer(&tamperings) : NULL;
}

static void describe_hang(const void *subject G_GNUC_UNUSED, GString *text)
{
    g_string_append(text, "for ever");
}

static void hold_up(Rank *rank, const Tampering *tampering)
{
    strikes_count(tampering);
    if (tampering->kind == TAMPER_PAUSE) {
        rank_add_work(rank, tampering->delay_s);
        rank_settle(rank);
        seen_compute_s[rank->index] = rank->compute_s;
    }
    while (tampering->kind == TAMPER_HANG)
        rank_block(rank, G_MAXINT, (Awaited){describe_hang});
}

/* What faults have made of a call that a rank has entered. */
typedef struct {
    GArray *tamperings;
    int error;
    bool is_skipped;
    const Tampering *argument;
} Fate;

static void fate_clear(Fate *fate)
{
    g_clear_pointer(&fate->tamperings, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fate, fate_clear)

static Fate enter(Rank *rank, WatchedCall call)
{
    static const int classes[] = {[CALL_ERROR_OTHER] = MPI_ERR_OTHER,
                                  [CALL_ERROR_INTERN] = MPI_ERR_INTERN,
                                  [CALL_ERROR_NO_MEM] = MPI_ERR_NO_MEM,
                                  [CALL_ERROR_TRUNCATE] = MPI_ERR_TRUNCATE};
    rank_settle(rank);
    Fate fate = {consult(rank, call)};
    /* The call may have set off a crash or a freeze. */
    if (rank->life > RANK_ALIVE)
        scheduler_park_for_ever(rank);
    rank_settle(rank);
    for (guint i = 0; fate.tamperings && i < fate.tamperings->len; i++) {
        const Tampering *tampering = &g_array_index(fate.tamperings, Tampering, i);
        if (tampering->kind == TAMPER_PAUSE || tampering->kind == TAMPER_HANG)
            hold_up(rank, tampering);
        else if (tampering->kind == TAMPER_FAIL)
            fate.error = classes[tampering->error];
        else if (tampering->kind == TAMPER_SKIP)
            fate.is_skipped = true;
        else if (tampering->kind == TAMPER_ARGUMENT && !fate.argument)
            fate.argument = tampering;
        if (tampering->kind == TAMPER_FAIL || tampering->kind == TAMPER_SKIP || tampering == fate.argument)
            strikes_count(tampering);
    }
    return fate;
}

static unsigned traits_of_data(const Datatype *type, size_t input_bytes, size_t output_bytes)
{
    return (input_bytes ? HAS_INPUT : 0) | (output_bytes ? HAS_OUTPUT : 0) |
           (strikes_numbers(type, NULL, 0).is_real ? HAS_REALS : 0);
}

/* False for a call that is wrong as it stands. */
static bool describe_collective(Comm *comm, const CollectiveArguments *arguments, WatchedCall *call,
                                const Datatype **type)
{
    Operand input, output;
    int error = collective_survey(comm, arguments, &input, &output);
    size_t input_bytes = arguments->input.buffer == MPI_IN_PLACE ? output.size_bytes : input.size_bytes;
    size_t output_bytes = output.size_bytes;
    if (!error && arguments->operation == COLL_BCAST && comm->rank == arguments->root) {
        input_bytes = output_bytes;
        output_bytes = 0;
    }
    *type = operand_type(input.size_bytes ? &input : &output);
    operand_clear(&input);
    operand_clear(&output);
    if (error)
        return false;
    *call = (WatchedCall){kind_of_operation[arguments->operation],
                          .traits = IS_ENTERED | IS_COLLECTIVE | MAY_SEND |
                                    traits_of_data(*type, input_bytes, output_bytes) |
                                    arguments_of_collective(comm, arguments),
                          .size_bytes = input_bytes ? input_bytes : output_bytes,
                          .element_bytes = strikes_numbers(*type, NULL, 0).element_bytes};
    return true;
}

static int intercept_collective(Rank *rank, MPI_Comm comm, CollectiveArguments arguments, Request **out)
{
    WatchedCall call;
    const Datatype *type;
    if (!describe_collective(comm_of(rank, comm), &arguments, &call, &type))
        return collective_request_new(comm_of(rank, comm), &arguments, out);
    g_auto(Fate) fate = enter(rank, call);
    if (fate.error)
        return fate.error;
    if (fate.is_skipped)
        return send_request_new(comm_of(rank, MPI_COMM_SELF), TRAFFIC_PROGRAM,
                                &(PointToPoint){NULL, 0, MPI_BYTE, MPI_PROC_NULL}, SEND_STANDARD, false, out);
    if (fate.argument)
        arguments_corrupt_collective(rank, fate.argument, &comm, &arguments);
    int error = collective_request_new(comm_of(rank, comm), &arguments, out);
    if (!error)
        collective_request_tap(*out, strikes_tap_new(fate.tamperings, type));
    return error;
}

static WatchedCall describe_exchange(bool is_send, const Datatype *type, size_t count)
{
    size_t size_bytes = count * type->size_bytes;
    return (WatchedCall){is_send ? CALL_SEND : CALL_RECV,
                         .traits = is_send ? MAY_SEND | traits_of_data(type, size_bytes, 0)
                                           : traits_of_data(type, 0, size_bytes),
                         .size_bytes = size_bytes,
                         .element_bytes = strikes_numbers(type, NULL, 0).element_bytes};
}

/* A persistent request is watched at each start instead. */
static Fate enter_exchange(Rank *rank, bool is_send, MPI_Comm *comm, PointToPoint *arguments)
{
    const Datatype *type = datatype_of(arguments->type);
    if (!type || arguments->count < 0 || arguments->peer == MPI_PROC_NULL ||
        g_str_has_suffix(rank->call, "_init"))
        return (Fate){0};
    WatchedCall call = describe_exchange(is_send, type, arguments->count);
    call.traits |= IS_ENTERED | arguments_of_exchange();
    Fate fate = enter(rank, call);
    if (fate.argument && !fate.error)
        arguments_corrupt_exchange(rank, fate.argument, is_send, comm, arguments);
    return fate;
}

static int intercept_send(Rank *rank, MPI_Comm comm, PointToPoint arguments, SendMode mode, bool apart,
                          Request **out)
{
    g_auto(Fate) fate = enter_exchange(rank, true, &comm, &arguments);
    int error = fate.error
                    ? fate.error
                    : send_request_new(comm_of(rank, comm), TRAFFIC_PROGRAM, &arguments, mode, apart, out);
    if (!error)
        exchange_tap(*out, strikes_tap_new(fate.tamperings, datatype_of(arguments.type)));
    return error;
}

static int intercept_receive(Rank *rank, MPI_Comm comm, PointToPoint arguments, Request **out)
{
    g_auto(Fate) fate = enter_exchange(rank, false, &comm, &arguments);
    int error =
        fate.error ? fate.error : receive_request_new(comm_of(rank, comm), TRAFFIC_PROGRAM, &arguments, out);
    if (!error)
        exchange_tap(*out, strikes_tap_new(fate.tamperings, datatype_of(arguments.type)));
    return error;
}

static Tap *intercept_restart(Rank *rank, bool is_send, const Payload *payload)
{
    g_autoptr(GArray) tamperings = consult(rank, describe_exchange(is_send, payload->type, payload->count));
    return strikes_tap_new(tamperings, payload->type);
}

static int intercept_init(Rank *rank)
{
    g_auto(Fate) fate = enter(rank, (WatchedCall){CALL_INIT, .traits = IS_INIT});
    return fate.error;
}

void interception_start(Injector *injector, const json_t *saved)
{
    static const Interceptor hooks = {intercept_collective, intercept_send, intercept_receive,
                                      intercept_restart,    intercept_init, symptoms_inspect};
    faults = injector;
    const GPtrArray *specs = injector_specs(injector);
    for (guint i = 0; i < specs->len; i++) {
        const FaultSpec *spec = specs->pdata[i];
        world.has_unforeseen_faults |= fault_spec_is_triggered(spec);
        if (spec->model->harm == HARMS_DATA)
            needs_payloads = spec->model;
        if (spec->model->needs && spec->model->needs(spec->config) >= HAS_ARGUMENT(0))
            allocations_track();
    }
    bool watches_values = world.runtime->watch_values || faults_corrupt(specs);
    if (watches_values)
        symptoms_start(saved);
    if (watches_values || world.runtime->list_calls || injector_watches_calls(injector)) {
        interceptor = &hooks;
        seen_compute_s = g_new0(double, world.n_ranks);
    }
}

void interception_reach_step(int step)
{
    injector_reach_step(faults, step);
    symptoms_reach_step(step);
}

json_t *interception_conclude(void)
{
    strikes_record();
    return symptoms_conclude();
}
