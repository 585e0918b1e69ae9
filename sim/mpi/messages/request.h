/* An operation that a rank has asked for and may wait for. Each kind embeds a Request as its first member. */
#pragma once

#include "sim/mpi/core/communicator.h"
#include "sim/mpi/messages/mail.h"

typedef struct Request Request;

typedef struct {
    void (*start)(Request *request);    /* at the rank's own time; leads to request_complete */
    void (*withdraw)(Request *request); /* it is given up: its buffers are not touched again */
    void (*describe)(const Request *request, GString *text); /* "for rank 2 with tag 7" */
    void (*clear)(Request *request);                         /* optional: frees what it holds */
    bool (*cancel)(Request *request);                        /* optional: false if it is too late */
    int (*collect)(Request *request); /* optional: in the call that finds it complete; gives its error */
    /* Optional: whom it waits for, as a rank of the communicator, MPI_ANY_SOURCE or MPI_PROC_NULL. Without
     * this, it needs every member. */
    int (*peer)(const Request *request);
    bool outlives_failures; /* and revocation */
} RequestKind;

struct Request {
    uint32_t magic;
    bool persistent, active, complete, awaited;
    bool is_blocking; /* its rank does nothing else until it is complete */
    bool orphan;      /* the program freed it while it was active */
    bool in_doubt;    /* the last wait found that a failed rank might have been its sender */
    const RequestKind *kind;
    Comm *comm;
    const char *call;
    int step;
    double started_s;  /* INFINITY until its rank has come to it */
    MPI_Status status; /* with its error */
    Action start;
    Timer finish;
};

/* Zeroed but for the Request. Holds a reference to `comm`. */
void *request_new(const RequestKind *kind, size_t size_bytes, Comm *comm);
void request_free(Request *request);

/* NULL if the handle is null or no request's. */
Request *request_of(MPI_Request handle);

void request_start(Request *request);
void request_complete(Request *request, int error);

/* Completes it once the rank's processor has done what the transport charged it with. */
void request_complete_when_free(Request *request, int error);

/* Blocks until `n_needed` of the active requests are complete; NULL entries are passed over. If a connection
 * of the rank fails, those still open end with an error; so do those that a failed rank or a revocation
 * dooms. */
void requests_await(Rank *rank, Request *const *requests, int count, int n_needed);

/* For requests that the program holds. It also returns once a failed rank or a revocation has ended one of
 * them or left it in doubt. False if too few are complete. */
bool requests_watch(Rank *rank, Request *const *requests, int count, int n_needed);

/* Like requests_watch, but for the length of one poll. */
bool requests_poll(Rank *rank, Request *const *requests, int count, int n_needed);

/* Whether a failed rank or a revocation has ended it or left it in doubt. */
bool request_is_troubled(const Request *request);

/* Takes a complete request's status (which may be MPI_STATUS_IGNORE) and frees it unless it is persistent. */
int request_collect(Request *request, MPI_Status *status);

/* The end of every call that makes a request: hands it out, or with a NULL `handle` waits for it. */
int request_run(Request *request, MPI_Request *handle, MPI_Status *status);

void status_set_empty(MPI_Status *status);

static inline uint32_t comm_context(const Comm *comm, Traffic traffic)
{
    return comm->team->context * TRAFFIC_COUNT + traffic;
}
