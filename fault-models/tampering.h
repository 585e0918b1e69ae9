/* An MPI call as a fault sees it, and what the fault asks to be done to it. The engine and a live run each
 * describe the calls and carry out the requests. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Fault Fault;

/* Each stands for its non-blocking, v and w forms too, and a send for all its modes. */
typedef enum {
    CALL_INIT,
    CALL_SEND,
    CALL_RECV,
    CALL_BARRIER,
    CALL_BCAST,
    CALL_REDUCE,
    CALL_ALLREDUCE,
    CALL_REDUCE_SCATTER,
    CALL_SCAN,
    CALL_EXSCAN,
    CALL_GATHER,
    CALL_SCATTER,
    CALL_ALLGATHER,
    CALL_ALLTOALL,
    CALL_ANY_COLLECTIVE, /* these two are for triggers */
    CALL_ANY,
} CallKind;

typedef enum {
    ARGUMENT_COUNT,
    ARGUMENT_DATATYPE,
    ARGUMENT_OP,
    ARGUMENT_ROOT,
    ARGUMENT_COMM,
    ARGUMENT_ADDRESS,
    ARGUMENT_PEER,
    ARGUMENT_TAG,
    N_ARGUMENTS,
} Argument;

/* NULL-terminated. */
extern const char *const call_names[];
extern const char *const argument_names[];

/* A call's traits. */
enum {
    HAS_INPUT = 1 << 0,  /* this rank gives data */
    HAS_OUTPUT = 1 << 1, /* this rank gets data */
    HAS_REALS = 1 << 2,  /* the data is floats or doubles */
    MAY_SEND = 1 << 3,   /* a send or a collective */
    IS_COLLECTIVE = 1 << 4,
    IS_ENTERED = 1 << 5, /* not the start of a persistent request, which is made already */
    IS_INIT = 1 << 6,
};
#define HAS_ARGUMENT(argument) (1U << (8 + (argument)))

typedef struct {
    CallKind kind;
    int rank, node;
    unsigned traits;
    size_t size_bytes; /* of this rank's input or else its output */
    double compute_s;  /* since the rank's last watched call */
    size_t element_bytes;
} WatchedCall;

/* Packed data. A type that mixes kinds of number counts as single bytes. */
typedef struct {
    void *bytes;
    size_t count;
    size_t element_bytes;
    bool is_real;
} Numbers;

typedef enum {
    TAMPER_NOTHING,
    TAMPER_PAUSE,    /* the rank computes for `delay_s` first */
    TAMPER_HANG,     /* the call never returns */
    TAMPER_FAIL,     /* it does nothing and raises `error` */
    TAMPER_SKIP,     /* it does nothing and succeeds */
    TAMPER_ARGUMENT, /* `argument` has `bit` flipped */
    TAMPER_INPUT,    /* `corrupt` gets a copy of the input, which is then used */
    TAMPER_OUTPUT,   /* `corrupt` gets the result */
    /* The rest strike the `hop`th message that the rank sends in the call. */
    TAMPER_HOP,      /* `corrupt` gets its data */
    TAMPER_TRUNCATE, /* it keeps `kept_share` of its bytes */
    TAMPER_DELAY,    /* it and those behind it arrive `delay_s` late */
    TAMPER_REORDER,  /* the next one overtakes it, if that comes within `delay_s` */
    TAMPER_DROP,
    TAMPER_DUPLICATE,
} TamperKind;

typedef enum { CALL_ERROR_OTHER, CALL_ERROR_INTERN, CALL_ERROR_NO_MEM, CALL_ERROR_TRUNCATE } CallError;

/* Whoever carries it out adds one to the fault's hits, unless `corrupt` returns false. */
typedef struct {
    TamperKind kind;
    double delay_s;
    CallError error;
    Argument argument;
    int bit;
    bool (*corrupt)(Fault *fault, Numbers numbers); /* whether it changed them */
    int hop;                                        /* counted from 1 */
    double kept_share;
    Fault *fault;
} Tampering;
