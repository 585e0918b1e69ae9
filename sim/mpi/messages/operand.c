#include "sim/mpi/messages/operand.h"

#include <glib.h>
#include <stdint.h>

static int init_block(Payload *block, const OperandArguments *arguments, int index)
{
    int count = arguments->counts[index];
    MPI_Datatype type = !arguments->types ? arguments->type : count ? arguments->types[index] : MPI_BYTE;
    int error = payload_init(block, arguments->buffer, count, type);
    if (!error)
        block->buffer = datatype_item(arguments->types ? datatype_of(MPI_BYTE) : block->type,
                                      arguments->buffer, arguments->displacements[index]);
    return error;
}

int operand_init(Operand *operand, const OperandArguments *arguments, int n_blocks)
{
    if (!n_blocks) {
        int error = payload_init(&operand->whole, arguments->buffer, arguments->count, arguments->type);
        operand->size_bytes = payload_size_bytes(&operand->whole);
        return error;
    }
    if (!arguments->counts || !arguments->displacements)
        return MPI_ERR_ARG;
    operand->n_blocks = n_blocks;
    operand->blocks = g_new0(Payload, n_blocks);
    operand->counts = g_new(size_t, n_blocks);
    operand->offsets = g_new(ptrdiff_t, n_blocks);
    for (int i = 0; i < n_blocks; i++) {
        int error = init_block(&operand->blocks[i], arguments, i);
        if (error)
            return error;
        operand->offsets[i] = (ptrdiff_t)operand->size_bytes;
        operand->size_bytes += operand->counts[i] = payload_size_bytes(&operand->blocks[i]);
    }
    return MPI_SUCCESS;
}

void operand_clear(Operand *operand)
{
    payload_clear(&operand->whole);
    for (int i = 0; i < operand->n_blocks; i++)
        payload_clear(&operand->blocks[i]);
    if (operand->is_copy)
        g_free(operand->bytes);
    g_free(operand->blocks);
    g_free(operand->counts);
    g_free(operand->offsets);
}

const Datatype *operand_type(const Operand *operand)
{
    const Datatype *type = operand->whole.type;
    for (const Payload *block = operand->blocks; block < operand->blocks + operand->n_blocks; block++) {
        if (!payload_size_bytes(block))
            continue;
        if (type && type->made_of != block->type->made_of)
            return NULL;
        type = block->type;
    }
    return type;
}

static bool find_runs(const Operand *operand)
{
    for (Payload *block = operand->blocks; block < operand->blocks + operand->n_blocks; block++)
        if (payload_size_bytes(block) &&
            !datatype_is_run(block->type, block->buffer, block->count, &block->bytes))
            return false;
    return true;
}

void operand_open(Operand *operand, bool apart)
{
    if (!operand->n_blocks) {
        payload_open(&operand->whole, apart);
        operand->bytes = operand->whole.bytes;
        return;
    }
    operand->is_copy = apart || !find_runs(operand);
    if (operand->is_copy) {
        operand->bytes = g_malloc(operand->size_bytes);
        return;
    }
    for (int i = 0; i < operand->n_blocks; i++) {
        char *run = operand->blocks[i].bytes;
        if (!operand->bytes)
            operand->bytes = run;
        operand->offsets[i] = run ? (ptrdiff_t)((uintptr_t)run - (uintptr_t)operand->bytes) : 0;
    }
}

void operand_read(const Operand *operand)
{
    payload_read(&operand->whole);
    for (int i = 0; operand->is_copy && i < operand->n_blocks; i++) {
        const Payload *block = &operand->blocks[i];
        datatype_pack(block->type, block->buffer, block->count, operand->bytes + operand->offsets[i]);
    }
}

void operand_write(const Operand *operand)
{
    payload_write(&operand->whole, operand->size_bytes);
    for (int i = 0; operand->is_copy && i < operand->n_blocks; i++)
        datatype_unpack(operand->blocks[i].type, operand->bytes + operand->offsets[i], operand->counts[i],
                        operand->blocks[i].buffer);
}
