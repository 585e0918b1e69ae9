/* A message to a member of a window and its answer. The target's adapter serves it, not its program. */
#pragma once

#include "sim/mpi/messages/interceptor.h"
#include "sim/mpi/rma/window.h"

typedef struct Errand Errand;

/* `from` is NULL if the bytes are timed but not moved. */
typedef struct {
    void *from, *to;
    size_t size_bytes;
    Tap *tap; /* optional */
    const Datatype *type;
} Load;

typedef struct {
    void (*serve)(Errand *errand);  /* at the target; leads to errand_answer, now or later */
    void (*finish)(Errand *errand); /* optional: at the origin, when the answer has come */
} ErrandKind;

/* Each kind embeds it as its first member, in memory from g_malloc that is freed after `finish`. */
struct Errand {
    const ErrandKind *kind;
    Window *origin;
    Peer *peer;
    bool is_ordered; /* served after the origin's earlier ordered errands to the target */
    bool fetches;    /* the answer goes to the program's buffer */

    Request *request;
    Window *target;
    bool is_answer, has_arrived, uses_buffers;
    int n_posts_open;
    Post send, receive;
};

/* At the origin's own time. The fields down to `fetches` are set, and the rest is zeroed. */
void errand_start(Errand *errand, Load load);
void errand_answer(Errand *errand, Load load);

/* A started request that completes when the program's buffers are free; at once if `errand` is NULL. */
Request *errand_request_new(Comm *comm, Errand *errand);

/* Settles, and starts an errand that carries nothing. */
void errand_notify(const ErrandKind *kind, Window *origin, Peer *peer);
