/* One step of a random MPI program, with the buffers and requests that it has under way. */
#pragma once

#include "random_type.h"

enum { MAX_RANKS = 64, MAX_REQUESTS = 64 };

typedef struct {
    int number;
    const char *name;
    uint64_t shared; /* random numbers that all members of the communicator draw alike */
    uint64_t own;
    MPI_Comm comm;
    int rank, size;
    MPI_Datatype type;
    int count;
    char *input, *output;
    size_t output_bytes;
    int counts[2][MAX_RANKS], offsets[2][MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    MPI_Request requests[MAX_REQUESTS];
    int n_requests;
} Step;

/* Small whole numbers as ints, whose sums and products are the same in any order. */
static inline char *random_buffer(uint64_t *state, size_t size_bytes)
{
    size_t n_ints = size_bytes / sizeof(int) + 1;
    int *values = malloc(n_ints * sizeof(int));
    for (size_t i = 0; i < n_ints; i++)
        values[i] = draw(state, 1 << 20) * 257;
    return (char *)values;
}

/* Chooses a type and a count, now and then beyond any eager limit, and makes room for `n_blocks` of them. */
static inline void step_allocate(Step *step, MPI_Datatype basic, int depth, int n_blocks)
{
    step->type = random_type(&step->shared, depth, basic);
    MPI_Type_commit(&step->type);
    step->count = draw(&step->shared, 8) ? draw(&step->shared, 20)
                                         : 1 + draw(&step->shared, 100000) / (int)extent_of(step->type);
    step->output_bytes = room_for(step->type, n_blocks * (step->count + 1));
    step->input = random_buffer(&step->own, step->output_bytes);
    step->output = random_buffer(&step->own, step->output_bytes);
}

static inline char *step_block(const Step *step, char *buffer, int block)
{
    return buffer + (size_t)block * (step->count + 1) * extent_of(step->type);
}

static inline MPI_Request *step_request(Step *step)
{
    return &step->requests[step->n_requests++];
}

/* Completes the requests through one of the Wait and Test families. */
static inline void step_complete(Step *step)
{
    int n = step->n_requests, done = 0, index = 0, indices[MAX_REQUESTS];
    MPI_Request *requests = step->requests;
    MPI_Status statuses[MAX_REQUESTS];
    switch (draw(&step->own, 7)) {
    case 0:
        MPI_Waitall(n, requests, statuses);
        break;
    case 1:
        while (index != MPI_UNDEFINED)
            MPI_Waitany(n, requests, &index, MPI_STATUS_IGNORE);
        break;
    case 2:
        while (done != MPI_UNDEFINED)
            MPI_Waitsome(n, requests, &done, indices, statuses);
        break;
    case 3:
        while (!done)
            MPI_Testall(n, requests, &done, statuses);
        break;
    case 4:
        while (!done || index != MPI_UNDEFINED)
            MPI_Testany(n, requests, &index, &done, MPI_STATUS_IGNORE);
        break;
    case 5:
        while (done != MPI_UNDEFINED)
            MPI_Testsome(n, requests, &done, indices, statuses);
        break;
    default:
        for (; index < n; index += done)
            MPI_Test(&requests[index], &done, MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < n; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Request_free(&requests[i]);
    step->n_requests = 0;
}
