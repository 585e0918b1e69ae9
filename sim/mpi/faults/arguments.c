#include "sim/mpi/faults/arguments.h"

#include "sim/mpi/datatype/predefined.h"
#include "sim/mpi/faults/allocations.h"

#include <signal.h>

enum { N_REDUCING_OPS = 12 };

static int flip_integer(int value, const Tampering *flip)
{
    return (int)((unsigned)value ^ 1U << flip->bit);
}

/* Handles that the program made are never hit upon, as they may be another rank's. */
static MPI_Datatype flip_datatype(MPI_Datatype handle, const Tampering *flip)
{
    int number = flip_integer(datatype_of(handle)->number, flip);
    const Datatype *type = number >= 0 && number < FIRST_DERIVED_NUMBER ? predefined_of_number(number) : NULL;
    return type ? type->handle : MPI_DATATYPE_NULL;
}

static MPI_Op flip_op(MPI_Op op, const Tampering *flip)
{
    int index = -1 - MPI_Op_c2f(op), other = flip_integer(index, flip);
    return index >= 0 && other >= 0 && other < N_REDUCING_OPS ? MPI_Op_f2c(-1 - other) : MPI_OP_NULL;
}

static MPI_Comm flip_comm(MPI_Comm comm, const Tampering *flip)
{
    return (MPI_Comm)((uintptr_t)comm ^ (uintptr_t)1 << flip->bit);
}

static const void *flip_address(const void *address, Extent room, const Tampering *flip)
{
    return (const void *)(room.low + (((uintptr_t)address - room.low) ^ (uintptr_t)1 << flip->bit));
}

static Extent extent_of(const Datatype *type, const void *buffer, size_t count)
{
    ptrdiff_t low_bytes = 0, high_bytes = 0;
    if (type && count)
        datatype_span(type, count, &low_bytes, &high_bytes);
    return (Extent){(uintptr_t)buffer + low_bytes, (uintptr_t)buffer + high_bytes};
}

static Extent extent_of_operand(const Operand *operand)
{
    Extent all = extent_of(operand->whole.type, operand->whole.buffer, operand->whole.count);
    for (const Payload *block = operand->blocks; block < operand->blocks + operand->n_blocks; block++) {
        Extent one = extent_of(block->type, block->buffer, block->count);
        if (one.low != one.high)
            all = all.low == all.high ? one : (Extent){MIN(all.low, one.low), MAX(all.high, one.high)};
    }
    return all;
}

/* Outside the heap, a buffer is taken to end where the right call's does. */
static Extent room_around(const Rank *rank, const void *buffer, Extent used)
{
    Extent block;
    if (!allocations_find(rank, buffer, &block))
        return used;
    return used.low == used.high ? block : (Extent){MIN(block.low, used.low), MAX(block.high, used.high)};
}

static bool fits(Extent used, Extent room)
{
    return used.low == used.high || (used.low >= room.low && used.high <= room.high);
}

static bool reduces(Operation operation)
{
    return operation >= COLL_REDUCE && operation <= COLL_EXSCAN;
}

static bool is_scatter(Operation operation)
{
    return operation == COLL_SCATTER || operation == COLL_SCATTERV;
}

static bool has_root(Operation operation)
{
    return operation == COLL_BCAST || operation == COLL_REDUCE || operation == COLL_GATHER ||
           operation == COLL_GATHERV || is_scatter(operation);
}

static bool uses_input(const Comm *comm, const CollectiveArguments *arguments)
{
    return arguments->operation != COLL_BCAST && arguments->input.buffer != MPI_IN_PLACE &&
           !(is_scatter(arguments->operation) && comm->rank != arguments->root);
}

unsigned arguments_of_collective(const Comm *comm, const CollectiveArguments *arguments)
{
    Operation operation = arguments->operation;
    if (operation == COLL_BARRIER)
        return HAS_ARGUMENT(ARGUMENT_COMM);
    const OperandArguments *side = uses_input(comm, arguments) ? &arguments->input : &arguments->output;
    bool has_counts = side->counts || (reduces(operation) && arguments->output.counts);
    return HAS_ARGUMENT(ARGUMENT_COMM) | HAS_ARGUMENT(ARGUMENT_ADDRESS) |
           (has_counts ? 0 : HAS_ARGUMENT(ARGUMENT_COUNT)) |
           (side->types ? 0 : HAS_ARGUMENT(ARGUMENT_DATATYPE)) |
           (reduces(operation) ? HAS_ARGUMENT(ARGUMENT_OP) : 0) |
           (has_root(operation) ? HAS_ARGUMENT(ARGUMENT_ROOT) : 0);
}

unsigned arguments_of_exchange(void)
{
    return HAS_ARGUMENT(ARGUMENT_COUNT) | HAS_ARGUMENT(ARGUMENT_DATATYPE) | HAS_ARGUMENT(ARGUMENT_COMM) |
           HAS_ARGUMENT(ARGUMENT_ADDRESS) | HAS_ARGUMENT(ARGUMENT_PEER) | HAS_ARGUMENT(ARGUMENT_TAG);
}

typedef struct {
    Extent input, output;
} Reach;

/* Empty if the call is refused. */
static Reach reach_of(Comm *comm, const CollectiveArguments *arguments)
{
    Operand input, output;
    Reach reach = {0};
    if (collective_survey(comm, arguments, &input, &output) == MPI_SUCCESS)
        reach = (Reach){extent_of_operand(&input), extent_of_operand(&output)};
    operand_clear(&input);
    operand_clear(&output);
    return reach;
}

/* A reduction has one count and one datatype for both its buffers. */
static void flip_operand(const Tampering *flip, bool is_input, const Reach *room,
                         CollectiveArguments *arguments)
{
    OperandArguments *side = is_input ? &arguments->input : &arguments->output;
    OperandArguments *other = !reduces(arguments->operation) ? side
                              : is_input                     ? &arguments->output
                                                             : &arguments->input;
    if (flip->argument == ARGUMENT_COUNT)
        side->count = other->count = flip_integer((int)MAX(side->count, other->count), flip);
    else if (flip->argument == ARGUMENT_DATATYPE)
        side->type = other->type = flip_datatype(side->type, flip);
    else
        side->buffer = flip_address(side->buffer, is_input ? room->input : room->output, flip);
}

void arguments_corrupt_collective(Rank *rank, const Tampering *flip, MPI_Comm *comm,
                                  CollectiveArguments *arguments)
{
    Comm *right = comm_of(rank, *comm);
    Reach used = reach_of(right, arguments);
    if (flip->argument == ARGUMENT_ROOT) {
        arguments->root = flip_integer(arguments->root, flip);
        /* The arguments of a rank that has become the root say how large its buffers are, unless the heap
         * does. */
        used = reach_of(right, arguments);
        Reach room = used;
        allocations_find(rank, arguments->input.buffer, &room.input);
        allocations_find(rank, arguments->output.buffer, &room.output);
        if (!fits(used.input, room.input) || !fits(used.output, room.output))
            rank_die(rank, SIGSEGV);
        return;
    }
    Reach room = {room_around(rank, arguments->input.buffer, used.input),
                  room_around(rank, arguments->output.buffer, used.output)};
    if (flip->argument == ARGUMENT_COMM)
        *comm = flip_comm(*comm, flip);
    else if (flip->argument == ARGUMENT_OP)
        arguments->op = flip_op(arguments->op, flip);
    else
        flip_operand(flip, uses_input(right, arguments), &room, arguments);
    used = reach_of(comm_of(rank, *comm), arguments);
    if (!fits(used.input, room.input) || !fits(used.output, room.output))
        rank_die(rank, SIGSEGV);
}

void arguments_corrupt_exchange(Rank *rank, const Tampering *flip, bool is_send, MPI_Comm *comm,
                                PointToPoint *arguments)
{
    const Datatype *type = datatype_of(arguments->type);
    size_t right_bytes = arguments->count * type->size_bytes;
    Extent room = room_around(rank, arguments->buffer, extent_of(type, arguments->buffer, arguments->count));
    if (flip->argument == ARGUMENT_COUNT)
        arguments->count = flip_integer(arguments->count, flip);
    else if (flip->argument == ARGUMENT_DATATYPE)
        arguments->type = flip_datatype(arguments->type, flip);
    else if (flip->argument == ARGUMENT_COMM)
        *comm = flip_comm(*comm, flip);
    else if (flip->argument == ARGUMENT_ADDRESS)
        arguments->buffer = flip_address(arguments->buffer, room, flip);
    else if (flip->argument == ARGUMENT_PEER)
        arguments->peer = flip_integer(arguments->peer, flip);
    else
        arguments->tag = flip_integer(arguments->tag, flip);
    type = datatype_of(arguments->type);
    if (!type || !type->size_bytes || arguments->count < 0 ||
        fits(extent_of(type, arguments->buffer, arguments->count), room))
        return;
    /* A receive writes no more than its message, which fitted the right call. */
    if (!is_send)
        arguments->count =
            (int)MIN((size_t)arguments->count, (right_bytes + type->size_bytes - 1) / type->size_bytes);
    if (!fits(extent_of(type, arguments->buffer, arguments->count), room))
        rank_die(rank, SIGSEGV);
}
