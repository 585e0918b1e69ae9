/* Where faults reach into a program's sends, receives and collectives. */
#pragma once

#include "sim/mpi/messages/collective.h"
#include "sim/mpi/messages/point_to_point.h"

/* What is to be done to one request, which owns it. */
typedef struct Tap {
    /* Each gets packed bytes of `type`, which may be NULL if they are of several types. The input is not the
     * program's own buffer. */
    void (*input)(struct Tap *tap, const Datatype *type, void *bytes, size_t size_bytes);
    void (*output)(struct Tap *tap, const Datatype *type, void *bytes, size_t size_bytes);
    void (*send)(struct Tap *tap, Post *post); /* optional: stands in for mail_send */
    void (*free)(struct Tap *tap);
} Tap;

typedef struct {
    /* These three stand in for the functions that make requests. */
    int (*collective)(Rank *rank, MPI_Comm comm, CollectiveArguments arguments, Request **out);
    int (*send)(Rank *rank, MPI_Comm comm, PointToPoint arguments, SendMode mode, bool apart, Request **out);
    int (*receive)(Rank *rank, MPI_Comm comm, PointToPoint arguments, Request **out);
    /* A persistent request starts. May return NULL. */
    Tap *(*restart)(Rank *rank, bool is_send, const Payload *payload);
    int (*init)(Rank *rank);
    /* A collective has given a rank its result, which may be empty. */
    void (*result)(const Request *request, Meeting *meeting, const Operand *output);
} Interceptor;

/* NULL unless calls are watched. */
extern __attribute__((visibility("hidden"))) const Interceptor *interceptor;

/* Both before the request starts. */
void collective_request_tap(Request *request, Tap *tap);
void exchange_tap(Request *request, Tap *tap);

/* The buffers that a call would use, without making it. The caller clears both, even after an error. */
int collective_survey(Comm *comm, const CollectiveArguments *arguments, Operand *input, Operand *output);
