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

/* For a message that is part of another call, at the rank's own time. The rank may be dead afterwards. */
static inline Tap *tap_part(Rank *rank, bool is_send, const Payload *payload)
{
    return G_UNLIKELY(interceptor) ? interceptor->restart(rank, is_send, payload) : NULL;
}

/* These three take a NULL tap too. With a tap, the post's data must be a copy. */
static inline void tap_send(Tap *tap, const Datatype *type, Post *post)
{
    if (tap)
        tap->input(tap, type, post->data, post->size_bytes);
    if (tap && tap->send)
        tap->send(tap, post);
    else
        mail_send(post);
}

static inline void tap_receive(Tap *tap, const Datatype *type, const Post *post)
{
    if (tap)
        tap->output(tap, type, post->data, post->size_bytes);
}

static inline void tap_free(Tap *tap)
{
    if (tap)
        tap->free(tap);
}

/* Both before the request starts. */
void collective_request_tap(Request *request, Tap *tap);
void exchange_tap(Request *request, Tap *tap);

/* The buffers that a call would use, without making it. The caller clears both, even after an error. */
int collective_survey(Comm *comm, const CollectiveArguments *arguments, Operand *input, Operand *output);
