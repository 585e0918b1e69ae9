/* A random valid MPI program whose results do not depend on timing. Usage: mpi_random SEED STEPS
 * All ranks draw the same steps; several are under way at a time, on a changing set of communicators. */
#include "random_collectives.h"

#include <unistd.h>

enum { N_COMMS = 4, MAX_OPEN_STEPS = 4, N_MESSAGES = 12 };

static MPI_Comm comms[N_COMMS];
static Step open_steps[MAX_OPEN_STEPS];
static int n_open_steps;

static void finish_steps(void)
{
    for (Step *step = open_steps; step < open_steps + n_open_steps; step++) {
        step_complete(step);
        note("step %d: %s of %d on %d ranks gave %x", step->number, step->name, step->count, step->size,
             digest(step->output, step->output_bytes));
        release_type(step->type);
        free(step->input);
        free(step->output);
    }
    n_open_steps = 0;
}

static void start_send(Step *step, int block, int target, int tag)
{
    typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
    Send *const sends[] = {MPI_Send_init, MPI_Ssend_init, MPI_Isend, MPI_Issend};
    int mode = draw(&step->own, LENGTH(sends));
    MPI_Request *request = step_request(step);
    sends[mode](step_block(step, step->input, block), draw(&step->own, step->count + 1), step->type, target,
                tag, step->comm, request);
    if (mode < 2)
        MPI_Start(request);
}

/* Receives are posted in the order of the sends, so one for any tag still gets its own message. */
static void messages_step(Step *step)
{
    step->name = "messages";
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), N_MESSAGES);
    for (int i = 0; i < N_MESSAGES; i++) {
        int source = draw(&step->shared, step->size), target = draw(&step->shared, step->size),
            tag = draw(&step->shared, 3);
        if (step->rank == source)
            start_send(step, i, target, tag);
        if (step->rank == target)
            MPI_Irecv(step_block(step, step->output, i), step->count, step->type, source,
                      draw(&step->own, 2) ? tag : MPI_ANY_TAG, step->comm, step_request(step));
    }
}

/* Every rank sends to one, which takes the messages in whatever order they come. */
static void wildcard_step(Step *step)
{
    step->name = "wildcards";
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), step->size);
    int root = draw(&step->shared, step->size), tag = 100 + step->number;
    start_send(step, 0, root, tag);
    for (int i = 0; step->rank == root && i < step->size; i++) {
        MPI_Status status;
        int found = draw(&step->shared, 2), count;
        if (found)
            MPI_Probe(MPI_ANY_SOURCE, tag, step->comm, &status);
        while (!found)
            MPI_Iprobe(MPI_ANY_SOURCE, tag, step->comm, &found, &status);
        MPI_Get_count(&status, step->type, &count);
        MPI_Recv(step_block(step, step->output, status.MPI_SOURCE), count, step->type, status.MPI_SOURCE, tag,
                 step->comm, MPI_STATUS_IGNORE);
    }
}

static void shift_step(Step *step)
{
    step->name = "shift";
    step_allocate(step, MPI_DATATYPE_NULL, draw(&step->shared, 3), 1);
    int distance = draw(&step->shared, step->size);
    int target = (step->rank + distance) % step->size,
        source = (step->rank + step->size - distance) % step->size;
    if (draw(&step->shared, 2))
        MPI_Sendrecv(step->input, step->count, step->type, target, 5, step->output, step->count, step->type,
                     source, 5, step->comm, MPI_STATUS_IGNORE);
    else
        MPI_Sendrecv_replace(step->output, step->count, step->type, target, 5, source, 5, step->comm,
                             MPI_STATUS_IGNORE);
}

static void replace_communicator(uint64_t *script)
{
    finish_steps();
    MPI_Comm parent = comms[draw(script, N_COMMS)], child;
    int slot = 1 + draw(script, N_COMMS - 1), n_colours = draw(script, 3);
    uint64_t own = *script + rank;
    if (n_colours == 0)
        MPI_Comm_dup(parent, &child);
    else
        MPI_Comm_split(draw(script, 2) ? parent : MPI_COMM_WORLD, draw(&own, n_colours), draw(&own, 4),
                       &child);
    if (comms[slot] != MPI_COMM_WORLD)
        MPI_Comm_free(&comms[slot]);
    comms[slot] = child;
}

static void take_step(uint64_t *script, int number)
{
    void (*const kinds[])(Step *) = {reduce_step,   reduce_step,  reduce_scatter_step, broadcast_step,
                                     gather_step,   scatter_step, all_to_all_step,     messages_step,
                                     wildcard_step, shift_step};
    Step *step = &open_steps[n_open_steps++];
    uint64_t seed = (uint64_t)draw(script, 1 << 30);
    *step =
        (Step){number, .shared = seed, .own = seed * MAX_RANKS + rank, .comm = comms[draw(script, N_COMMS)]};
    MPI_Comm_rank(step->comm, &step->rank);
    MPI_Comm_size(step->comm, &step->size);
    if (draw(&step->own, 8) == 0)
        usleep(draw(&step->own, 100));
    kinds[draw(script, LENGTH(kinds))](step);
    if (n_open_steps == MAX_OPEN_STEPS || draw(script, 3) == 0)
        finish_steps();
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    if (argc != 3 || size > MAX_RANKS)
        MPI_Abort(MPI_COMM_WORLD, 2);
    uint64_t script = strtoull(argv[1], NULL, 10);
    MPI_Op_create(compose_all, 0, &composition);
    MPI_Op_create(add_all, 1, &addition);
    for (int i = 0; i < N_COMMS; i++)
        comms[i] = MPI_COMM_WORLD;
    for (int number = 0; number < strtol(argv[2], NULL, 10); number++) {
        if (draw(&script, 12) == 0)
            replace_communicator(&script);
        take_step(&script, number);
    }
    finish_steps();
    MPI_Op_free(&composition);
    MPI_Op_free(&addition);
    return transcript_end();
}
