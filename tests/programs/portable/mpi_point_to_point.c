/* Each send mode, matching rule and kind of request, around a ring of at least two ranks. */
#include "transcript.h"

#define WORLD MPI_COMM_WORLD

static int left, right;

static void note_status(const char *label, const MPI_Status *status, int value)
{
    int count;
    MPI_Get_count(status, MPI_INT, &count);
    note("%s: %d ints from %d with tag %d, first %d", label, count, portable(status->MPI_SOURCE),
         status->MPI_TAG == MPI_ANY_TAG ? -1 : status->MPI_TAG, value);
}

/* Every receive is posted before the barrier, as ready sends need. */
static void send_modes(int count)
{
    enum { N_MODES = 4 };
    typedef int Blocking(const void *, int, MPI_Datatype, int, int, MPI_Comm);
    typedef int Starting(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
    Blocking *const blocking[N_MODES] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    Starting *const immediate[N_MODES] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend};
    Starting *const persistent[N_MODES] = {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
    int *sent = calloc(count, sizeof(int)), *received = calloc(count, sizeof(int));
    int pool_bytes = 4 * (count * (int)sizeof(int) + MPI_BSEND_OVERHEAD);
    void *pool = malloc(pool_bytes);
    MPI_Buffer_attach(pool, pool_bytes);
    MPI_Request requests[2];
    MPI_Recv_init(received, count, MPI_INT, left, MPI_ANY_TAG, WORLD, &requests[0]);
    for (int i = 0; i < 3 * N_MODES; i++) {
        MPI_Status statuses[2];
        sent[count - 1] = 100 * rank + i;
        requests[1] = MPI_REQUEST_NULL;
        MPI_Startall(1, requests);
        MPI_Barrier(WORLD);
        if (i < N_MODES)
            blocking[i](sent, count, MPI_INT, right, i, WORLD);
        else
            (i < 2 * N_MODES ? immediate : persistent)[i % N_MODES](sent, count, MPI_INT, right, i, WORLD,
                                                                    &requests[1]);
        if (i >= 2 * N_MODES)
            MPI_Start(&requests[1]);
        MPI_Waitall(2, requests, statuses);
        note_status("mode", &statuses[0], received[count - 1]);
        if (i >= 2 * N_MODES)
            MPI_Request_free(&requests[1]);
    }
    MPI_Request_free(&requests[0]);
    void *detached;
    int detached_bytes;
    MPI_Buffer_detach(&detached, &detached_bytes);
    note("detached: %d %d", detached == pool, detached_bytes == pool_bytes);
    free(pool);
    free(sent);
    free(received);
}

/* A small message does not overtake a large one, unless its tag is asked for. */
static void ordering(void)
{
    static int large[50000], received[50000];
    MPI_Request requests[3];
    MPI_Status status;
    large[0] = 1;
    MPI_Isend(large, LENGTH(large), MPI_INT, right, 1, WORLD, &requests[0]);
    MPI_Isend(&left, 1, MPI_INT, right, 2, WORLD, &requests[1]);
    MPI_Isend(&right, 1, MPI_INT, right, 3, WORLD, &requests[2]);
    const int tags[] = {3, MPI_ANY_TAG, MPI_ANY_TAG};
    for (int i = 0; i < 3; i++) {
        MPI_Recv(received, LENGTH(received), MPI_INT, MPI_ANY_SOURCE, tags[i], WORLD, &status);
        note_status("order", &status, received[0]);
    }
    MPI_Waitall(3, requests, (MPI_Status[3]){{0}});
}

static void matched_probes(void)
{
    MPI_Request sends[2], request;
    MPI_Message first, second;
    MPI_Status status;
    int value = -1, found = 0;
    MPI_Isend(&rank, 1, MPI_INT, right, 7, WORLD, &sends[0]);
    MPI_Isend(&size, 1, MPI_INT, right, 7, WORLD, &sends[1]);
    MPI_Mprobe(left, 7, WORLD, &first, &status);
    while (!found)
        MPI_Improbe(left, 7, WORLD, &found, &second, &status);
    second = MPI_Message_f2c(MPI_Message_c2f(second));
    MPI_Mrecv(&value, 1, MPI_INT, &second, &status);
    MPI_Fint integers[sizeof status / sizeof(MPI_Fint)];
    MPI_Status_c2f(&status, integers);
    memset(&status, 0, sizeof status);
    MPI_Status_f2c(integers, &status);
    note_status("second", &status, value);
    MPI_Imrecv(&value, 1, MPI_INT, &first, &request);
    for (found = 0; !found;)
        MPI_Request_get_status(request, &found, &status);
    MPI_Wait(&request, &status);
    note_status("first", &status, value);
    MPI_Waitall(2, sends, (MPI_Status[2]){{0}});
}

static void nobody(void)
{
    MPI_Status status;
    MPI_Message message;
    int value = 5;
    MPI_Sendrecv(&rank, 1, MPI_INT, MPI_PROC_NULL, 0, &value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    note_status("nobody", &status, value);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
    note("no process: %d", message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &status);
    note_status("no message", &status, value);
}

static void cancelling(void)
{
    MPI_Request request;
    MPI_Status status;
    int value, cancelled, *largest_tag, found;
    MPI_Irecv(&value, 1, MPI_INT, left, 9, WORLD, &request);
    request = MPI_Request_f2c(MPI_Request_c2f(request));
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    MPI_Barrier(WORLD);
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &largest_tag, &found);
    MPI_Isend(&rank, 1, MPI_INT, right, *largest_tag, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(&value, 1, MPI_INT, left, *largest_tag, WORLD, &status);
    note("cancelled: %d, then %d", cancelled, value);
}

static int query_task(void *state, MPI_Status *status)
{
    status->MPI_SOURCE = rank;
    status->MPI_TAG = *(int *)state;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 3);
}

static int free_task(void *state)
{
    note("task %d freed", *(int *)state);
    return MPI_SUCCESS;
}

static int cancel_task(void *state, int complete)
{
    note("task %d cancelled, complete: %d", *(int *)state, complete);
    return MPI_SUCCESS;
}

static void generalised_request(void)
{
    MPI_Request request;
    MPI_Status status;
    int task = 42, done;
    MPI_Grequest_start(query_task, free_task, cancel_task, &task, &request);
    MPI_Test(&request, &done, &status);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    note_status("task", &status, done);
}

static void mistakes(void)
{
    int values[4] = {0};
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    note_error("rank", MPI_Send(values, 1, MPI_INT, size, 0, WORLD), MPI_ERR_RANK);
    note_error("tag", MPI_Send(values, 1, MPI_INT, 0, -5, WORLD), MPI_ERR_TAG);
    note_error("count", MPI_Send(values, -1, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT);
    note_error("type", MPI_Send(values, 1, MPI_DATATYPE_NULL, 0, 0, WORLD), MPI_ERR_TYPE);
    note_error("communicator", MPI_Send(values, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM);
    note_error("root", MPI_Bcast(values, 1, MPI_INT, size, WORLD), MPI_ERR_ROOT);
    note_error("operation", MPI_Allreduce(values, values + 2, 1, MPI_FLOAT, MPI_BXOR, WORLD), MPI_ERR_OP);
    MPI_Request request;
    MPI_Isend(values, 3, MPI_INT, right, 0, WORLD, &request);
    note_error("truncation", MPI_Recv(values + 3, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE),
               MPI_ERR_TRUNCATE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    transcript_begin(&argc, &argv);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    send_modes(1);
    send_modes(40000);
    ordering();
    MPI_Barrier(WORLD);
    matched_probes();
    nobody();
    cancelling();
    generalised_request();
    mistakes();
    return transcript_end();
}
