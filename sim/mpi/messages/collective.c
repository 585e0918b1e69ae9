#include "sim/mpi/messages/collective.h"

#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/steps.h"
#include "sim/mpi/core/world.h"
#include "sim/mpi/messages/algorithm_log.h"
#include "sim/mpi/messages/executor.h"
#include "sim/mpi/messages/interceptor.h"
#include "sim/mpi/messages/timings.h"

typedef enum { NOBODY, THE_ROOT, EVERYONE } Holder;
typedef enum { ONE_BLOCK, EQUAL_BLOCKS, VARIED_BLOCKS } Shape;

/* What MPI_IN_PLACE means. */
typedef enum { NOT_IN_PLACE, INPUT_IS_OUTPUT, INPUT_COPIES_OUTPUT, INPUT_IN_OUTPUT, OUTPUT_IN_INPUT } InPlace;

typedef struct {
    Holder holder;
    Shape shape;
} Role;

typedef struct {
    Role input, output;
    InPlace in_place;
    bool reduces;
} Form;

static const Form forms[COLL_COUNT] = {
    [COLL_BCAST] = {{NOBODY}, {EVERYONE}, NOT_IN_PLACE},
    [COLL_REDUCE] = {{EVERYONE}, {THE_ROOT}, INPUT_IS_OUTPUT, .reduces = true},
    [COLL_ALLREDUCE] = {{EVERYONE}, {EVERYONE}, INPUT_IS_OUTPUT, .reduces = true},
    [COLL_REDUCE_SCATTER] = {{EVERYONE}, {EVERYONE}, INPUT_COPIES_OUTPUT, .reduces = true},
    [COLL_SCAN] = {{EVERYONE}, {EVERYONE}, INPUT_COPIES_OUTPUT, .reduces = true},
    [COLL_EXSCAN] = {{EVERYONE}, {EVERYONE}, INPUT_COPIES_OUTPUT, .reduces = true},
    [COLL_GATHER] = {{EVERYONE}, {THE_ROOT, EQUAL_BLOCKS}, INPUT_IN_OUTPUT},
    [COLL_GATHERV] = {{EVERYONE}, {THE_ROOT, VARIED_BLOCKS}, INPUT_IN_OUTPUT},
    [COLL_SCATTER] = {{THE_ROOT, EQUAL_BLOCKS}, {EVERYONE}, OUTPUT_IN_INPUT},
    [COLL_SCATTERV] = {{THE_ROOT, VARIED_BLOCKS}, {EVERYONE}, OUTPUT_IN_INPUT},
    [COLL_ALLGATHER] = {{EVERYONE}, {EVERYONE, EQUAL_BLOCKS}, INPUT_IN_OUTPUT},
    [COLL_ALLGATHERV] = {{EVERYONE}, {EVERYONE, VARIED_BLOCKS}, INPUT_IN_OUTPUT},
    [COLL_ALLTOALL] = {{EVERYONE, EQUAL_BLOCKS}, {EVERYONE, EQUAL_BLOCKS}, INPUT_COPIES_OUTPUT},
    [COLL_ALLTOALLV] = {{EVERYONE, VARIED_BLOCKS}, {EVERYONE, VARIED_BLOCKS}, INPUT_COPIES_OUTPUT},
};

typedef struct {
    Request request;
    Execution execution;
    Operand input, output;
    InPlace in_place;
    size_t size_bytes; /* as this rank gave it; 0 if it may differ between ranks */
    Tap *tap;
} CollectiveRequest;

static bool holds(Role role, const Collective *call)
{
    return role.holder == EVERYONE || (role.holder == THE_ROOT && call->rank == call->root);
}

static size_t own_block_bytes(const Operand *operand, Role role, const Collective *call)
{
    if (role.shape == VARIED_BLOCKS)
        return operand->counts[call->rank];
    return operand->size_bytes / (role.shape == EQUAL_BLOCKS ? call->size : 1);
}

static char *own_block(const Operand *operand, const Collective *call)
{
    if (!operand->bytes)
        return NULL;
    return operand->bytes +
           (operand->offsets ? operand->offsets[call->rank] : (ptrdiff_t)call->count * call->rank);
}

static bool is_bcast_root(const Collective *call)
{
    return call->operation == COLL_BCAST && call->rank == call->root;
}

static void tap_input(CollectiveRequest *self)
{
    const Collective *call = &self->execution.call;
    const Operand *output = &self->output;
    if (self->in_place == INPUT_IS_OUTPUT || is_bcast_root(call))
        self->tap->input(self->tap, operand_type(output), output->bytes, output->size_bytes);
    else if (self->in_place == INPUT_IN_OUTPUT)
        self->tap->input(self->tap, operand_type(output), own_block(output, call),
                         own_block_bytes(output, forms[call->operation].output, call));
    else
        self->tap->input(self->tap, operand_type(&self->input), self->input.bytes, self->input.size_bytes);
}

/* Under faults a result may arrive in part, and the rest must then be what the program had there. */
static void open_buffers(CollectiveRequest *self)
{
    const Collective *call = &self->execution.call;
    operand_open(&self->input, self->in_place == INPUT_COPIES_OUTPUT || self->tap);
    operand_open(&self->output, self->tap);
    operand_read(&self->input);
    if (self->execution.in_place || call->operation == COLL_BCAST || call->operation == COLL_EXSCAN ||
        interceptor)
        operand_read(&self->output);
    if (G_UNLIKELY(self->tap))
        tap_input(self);
    char **buffers = self->execution.buffers;
    buffers[BUFFER_INPUT] = self->in_place == INPUT_IS_OUTPUT   ? self->output.bytes
                            : self->in_place == INPUT_IN_OUTPUT ? own_block(&self->output, call)
                                                                : self->input.bytes;
    buffers[BUFFER_OUTPUT] =
        self->in_place == OUTPUT_IN_INPUT ? own_block(&self->input, call) : self->output.bytes;
}

static void start(Request *request)
{
    CollectiveRequest *self = (CollectiveRequest *)request;
    const Collective *call = &self->execution.call;
    if (self->execution.carries)
        open_buffers(self);
    if (call->rank == 0)
        algorithm_log_note(call, self->execution.algorithm);
    timings_note_collective(request, self->execution.meeting->number, call->operation, self->size_bytes);
    execution_start(&self->execution);
}

static void show_result(CollectiveRequest *self)
{
    const Collective *call = &self->execution.call;
    const Operand *output = &self->output;
    if (!self->execution.carries)
        return;
    if (is_bcast_root(call))
        operand_read(output);
    else if (self->tap)
        self->tap->output(self->tap, operand_type(output), output->bytes, output->size_bytes);
    interceptor->result(&self->request, self->execution.meeting, output);
}

static void finished(Execution *execution, int error)
{
    CollectiveRequest *self = OWNER_OF(execution, CollectiveRequest, execution);
    const Collective *call = &execution->call;
    if (G_UNLIKELY(interceptor) && !error)
        show_result(self);
    if (!error && !is_bcast_root(call))
        operand_write(&self->output);
    const Comm *comm = self->request.comm;
    if (!error && comm->owner->index == 0) {
        uint32_t signature =
            ((uint32_t)execution->meeting->signature.size_bytes * 31 + call->size) * COLL_COUNT +
            call->operation;
        steps_note_collective(signature);
        timings_note_beat(comm, signature);
    }
    request_complete_when_free(&self->request, error);
}

static void withdraw(Request *request)
{
    execution_withdraw(&((CollectiveRequest *)request)->execution);
}

static void describe(const Request *request, GString *text)
{
    execution_describe(&((const CollectiveRequest *)request)->execution, text);
}

static void clear(Request *request)
{
    CollectiveRequest *self = (CollectiveRequest *)request;
    execution_clear(&self->execution);
    if (self->tap)
        self->tap->free(self->tap);
    operand_clear(&self->input);
    operand_clear(&self->output);
    if (self->execution.meeting)
        meeting_leave(request->comm, self->execution.meeting);
}

static const RequestKind collective_kind = {start, withdraw, describe, clear};

static CollectiveRequest *begin(Comm *comm, Operation operation, int root)
{
    CollectiveRequest *self = request_new(&collective_kind, sizeof *self, comm);
    self->execution.request = &self->request;
    self->execution.rank = comm->owner;
    self->execution.finished = finished;
    self->execution.call = (Collective){operation,
                                        comm->rank,
                                        comm->team->size,
                                        root,
                                        .element_bytes = 1,
                                        .commutative = true,
                                        .layout = team_layout(comm->team)};
    return self;
}

static void enter(CollectiveRequest *self, const CollectivesConfig *config, MPI_Op op)
{
    Collective *call = &self->execution.call;
    const Form *form = &forms[call->operation];
    bool varies = form->input.shape == VARIED_BLOCKS || form->output.shape == VARIED_BLOCKS;
    self->size_bytes = varies ? 0 : call->count * call->element_bytes;
    self->execution.meeting =
        meeting_enter(self->request.comm,
                      &(Signature){call->operation, call->root, self->size_bytes, op, self->request.call});
    GError *error = NULL;
    self->execution.algorithm = collectives_select(config, call, &error);
    if (!self->execution.algorithm)
        ending_now(ENDING_REFUSED, self->request.call, error->message);
}

static int init_operand(Operand *operand, OperandArguments arguments, Role role, const Collective *call)
{
    if (!holds(role, call))
        return MPI_SUCCESS;
    if (role.shape == EQUAL_BLOCKS)
        arguments.count *= call->size;
    return operand_init(operand, &arguments, role.shape == VARIED_BLOCKS ? call->size : 0);
}

/* Reduce-scatter's input is the sum of the blocks, and its output this rank's own. */
static int split_reduce_scatter(CollectiveRequest *self, OperandArguments *input, OperandArguments *output)
{
    Collective *call = &self->execution.call;
    input->count = output->count * call->size;
    if (!output->counts)
        return MPI_SUCCESS;
    self->input.counts = g_new(size_t, call->size);
    self->input.offsets = g_new(ptrdiff_t, call->size);
    output->count = output->counts[call->rank];
    for (int i = 0; i < call->size; i++) {
        if (output->counts[i] < 0)
            return MPI_ERR_COUNT;
        self->input.offsets[i] = input->count;
        self->input.counts[i] = output->counts[i];
        input->count += output->counts[i];
    }
    return MPI_SUCCESS;
}

static int init_operands(CollectiveRequest *self, const Form *form, OperandArguments input,
                         OperandArguments output)
{
    const Collective *call = &self->execution.call;
    bool may_be_in_place = holds(form->input, call) && holds(form->output, call);
    if (may_be_in_place && (form->in_place == OUTPUT_IN_INPUT ? output : input).buffer == MPI_IN_PLACE)
        self->in_place = form->in_place;
    self->execution.in_place = self->in_place != NOT_IN_PLACE && self->in_place != INPUT_COPIES_OUTPUT;
    if (self->in_place == INPUT_COPIES_OUTPUT)
        input = output;
    int error =
        call->operation == COLL_REDUCE_SCATTER ? split_reduce_scatter(self, &input, &output) : MPI_SUCCESS;
    if (call->operation == COLL_EXSCAN && call->rank == 0 && !output.buffer)
        output.count = 0;
    if (!error && self->in_place != INPUT_IS_OUTPUT && self->in_place != INPUT_IN_OUTPUT)
        error = init_operand(&self->input, input, form->input, call);
    if (!error && self->in_place != OUTPUT_IN_INPUT)
        error = init_operand(&self->output, output, form->output, call);
    return error;
}

static int size_reduction(CollectiveRequest *self, MPI_Op op)
{
    Execution *execution = &self->execution;
    const Payload *vector = self->in_place == INPUT_IS_OUTPUT ? &self->output.whole : &self->input.whole;
    int error = reduction_init(&execution->reduction, op, vector->type);
    execution->call.element_bytes = vector->type->size_bytes;
    execution->call.count = vector->count;
    execution->call.commutative = execution->reduction.commutative;
    return error;
}

/* A schedule reads and writes blocks of one size, so a rank's two arguments must agree on it. */
static int size_blocks(CollectiveRequest *self, const Form *form)
{
    Collective *call = &self->execution.call;
    bool has_input = holds(form->input, call) && self->in_place != INPUT_IN_OUTPUT;
    bool has_output = holds(form->output, call) && self->in_place != OUTPUT_IN_INPUT;
    size_t sent = has_input ? own_block_bytes(&self->input, form->input, call) : 0;
    size_t received = has_output ? own_block_bytes(&self->output, form->output, call) : 0;
    call->count = call->operation == COLL_ALLGATHERV ? self->output.size_bytes : has_input ? sent : received;
    if (!has_input || !has_output || sent == received ||
        (sent < received && form->input.shape == VARIED_BLOCKS))
        return MPI_SUCCESS;
    g_autofree char *detail =
        g_strdup_printf("%s (it sends blocks of %zu bytes and receives blocks of %zu)",
                        sent > received ? "MPI_ERR_TRUNCATE" : "MPI_ERR_COUNT", sent, received);
    self->request.comm->owner->error_detail = g_intern_string(detail);
    return sent > received ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT;
}

static int check_membership(const Comm *comm, int root)
{
    return !comm ? MPI_ERR_COMM : root < 0 || root >= comm->team->size ? MPI_ERR_ROOT : MPI_SUCCESS;
}

int collective_survey(Comm *comm, const CollectiveArguments *arguments, Operand *input, Operand *output)
{
    *input = *output = (Operand){0};
    int error = check_membership(comm, arguments->root);
    if (error)
        return error;
    CollectiveRequest *self = begin(comm, arguments->operation, arguments->root);
    error = init_operands(self, &forms[arguments->operation], arguments->input, arguments->output);
    *input = self->input;
    *output = self->output;
    self->input = self->output = (Operand){0};
    request_free(&self->request);
    return error;
}

void collective_request_tap(Request *request, Tap *tap)
{
    CollectiveRequest *self = (CollectiveRequest *)request;
    self->tap = tap;
    self->execution.tap = tap && tap->send ? tap : NULL;
}

int collective_request_new(Comm *comm, const CollectiveArguments *arguments, Request **out)
{
    const Form *form = &forms[arguments->operation];
    int error = check_membership(comm, arguments->root);
    if (error)
        return error;
    CollectiveRequest *self = begin(comm, arguments->operation, arguments->root);
    error = init_operands(self, form, arguments->input, arguments->output);
    if (!error)
        error = form->reduces ? size_reduction(self, arguments->op) : size_blocks(self, form);
    if (error) {
        request_free(&self->request);
        return error;
    }
    Collective *call = &self->execution.call;
    call->input = (Blocks){self->input.counts, self->input.offsets};
    call->output = (Blocks){self->output.counts, self->output.offsets};
    bool has_equal_blocks = form->input.shape == EQUAL_BLOCKS || form->output.shape == EQUAL_BLOCKS;
    self->execution.carries = world_carries(
        has_equal_blocks ? call->count * call->size : MAX(self->input.size_bytes, self->output.size_bytes));
    enter(self, world.collectives, self->execution.reduction.user_function ? MPI_OP_NULL : arguments->op);
    *out = &self->request;
    return MPI_SUCCESS;
}

Request *collective_gathering_new(Comm *comm, size_t size_bytes, Meeting **meeting)
{
    /* The scenario's choice of algorithm is for the program's own calls. */
    static const CollectivesConfig logarithmic = {.forced[COLL_ALLGATHER] = "bruck"};
    CollectiveRequest *self = begin(comm, COLL_ALLGATHER, 0);
    self->execution.call.count = size_bytes;
    enter(self, &logarithmic, MPI_OP_NULL);
    *meeting = self->execution.meeting;
    return &self->request;
}

int collective_barrier(Comm *comm)
{
    Request *request;
    int error = collective_request_new(comm, &(CollectiveArguments){COLL_BARRIER}, &request);
    return error ? error : request_run(request, NULL, NULL);
}
