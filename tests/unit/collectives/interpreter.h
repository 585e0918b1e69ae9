/* Runs every rank's schedule without a simulator, with synchronous sends, and checks the contract of
 * schedule.h as it goes. */
#pragma once

#include "collectives/select.h"

#include <stdint.h>

/* The map x -> scale x + shift, modulo 2^32. Composing such maps is associative and not commutative. */
typedef struct {
    uint32_t scale, shift;
} Value;

typedef struct {
    Value *values;
    size_t count;
} Vector;

typedef struct {
    Collective call;
    Vector buffers[BUFFER_COUNT]; /* the caller sets the input and the output */
    double end_time;
} Member;

/* A message takes alpha + beta for each element, from when both ends are ready. Nothing else takes time. */
typedef struct {
    double alpha, beta;
} Costs;

Value value_combine(Value left, Value right, bool commutative);

/* The calls must have their algorithm. Returns what went wrong, or NULL. */
const char *interpret(Member *members, int size, Costs costs);
