/* The input or the output of a collective, as the packed bytes that a schedule works on. */
#pragma once

#include "sim/mpi/messages/payload.h"

/* As MPI's calls give them. With `counts` there is a block for each rank, at `displacements`: in items of
 * `type`, or in bytes if each has its own of `types`. */
typedef struct {
    const void *buffer;
    long long count;
    MPI_Datatype type;
    const int *counts, *displacements;
    const MPI_Datatype *types;
} OperandArguments;

/* Zeroed, it is empty. */
typedef struct {
    Payload whole;
    Payload *blocks; /* in place of `whole` */
    int n_blocks;
    size_t *counts; /* of each block, in bytes */
    ptrdiff_t *offsets;
    size_t size_bytes;
    char *bytes;
    bool is_copy;
} Operand;

/* `n_blocks` is 0 for one whole buffer of `count` items. */
int operand_init(Operand *operand, const OperandArguments *arguments, int n_blocks);
void operand_clear(Operand *operand);

/* NULL if it is empty, or its blocks are made of different types. */
const Datatype *operand_type(const Operand *operand);

/* Sets `bytes` and `offsets`. With `apart`, the bytes are a copy even if the program's buffer would serve. */
void operand_open(Operand *operand, bool apart);

/* From the program's buffer to `bytes`, and back, if they differ. */
void operand_read(const Operand *operand);
void operand_write(const Operand *operand);
