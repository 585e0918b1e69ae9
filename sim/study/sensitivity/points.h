/* A program's injection points: every argument and buffer of every call of every rank. Points are in one
 * class if they are the same argument, at the same call stack, on ranks that make the same sequence of calls.
 */
#pragma once

#include <glib.h>

typedef struct {
    int rank, nth;
    int element_bytes;
} Invocation;

typedef struct {
    const char *call, *stack, *argument; /* interned */
    const char *site;                    /* interned: the call and its stack in words */
    int like_rank;                       /* the lowest of the ranks that behave alike */
    GArray *invocations;
} PointClass;

/* The classes, in order of first appearance in a run's calls.csv. The array frees them. */
GPtrArray *points_read(const char *calls_path, int n_ranks, const char *program, GError **error);
