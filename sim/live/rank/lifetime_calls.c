/* MPI's start and end, and the calls in which a rank only waits. */
#include "sim/live/rank/call.h"
#include "sim/live/rank/faults.h"
#include "sim/live/rank/history.h"
#include "sim/live/rank/scribe.h"
#include "sim/live/rank/session.h"

#include <dlfcn.h>
#include <unistd.h>

static bool is_first_on_host(void)
{
    MPI_Comm host;
    int place;
    PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    PMPI_Comm_rank(host, &place);
    PMPI_Comm_free(&host);
    return place == 0;
}

static int begin_run(void)
{
    int rank, n_ranks;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &n_ranks);
    g_autoptr(GError) error = NULL;
    bool fits = n_ranks == session.scenario->ranks, is_ready = fits && faults_prepare(rank, &error);
    bool is_first = is_first_on_host();
    PMPI_Barrier(MPI_COMM_WORLD);
    session_begin(rank, is_first);
    /* The launcher reads only the ranks that it expects, so rank 0 must get its word in. */
    if (!fits && rank > 0)
        PMPI_Barrier(MPI_COMM_WORLD);
    if (!fits)
        session_end_job(ENDING_REFUSED,
                        "the command started %d ranks, but the scenario has %d; add -n %d before the '--'",
                        n_ranks, session.scenario->ranks, n_ranks);
    if (!is_ready)
        session_end_job(ENDING_REFUSED, "%s", error->message);
    scribe_take_output();
    faults_begin();
    calls_are_watched = true;
    Call call = {CALL_INIT, NO_DATA, NO_DATA};
    call_begin(&call);
    return call_end(&call, call.result);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    if (!session_prepare())
        return PMPI_Init_thread(argc, argv, required, provided);
    if (dlsym(RTLD_DEFAULT, "MPIR_Dup_fn")) {
        g_printerr("faultline: this program uses an MPI of the MPICH family\n");
        _exit(2);
    }
    scribe_start();
    int result = PMPI_Init_thread(argc, argv, required, provided);
    return result == MPI_SUCCESS ? begin_run() : result;
}

int MPI_Init(int *argc, char ***argv)
{
    return MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &(int){0});
}

/* Taking MPI down is no part of a simulated run either. */
int MPI_Finalize(void)
{
    if (calls_are_watched) {
        faults_enter_mpi();
        PMPI_Barrier(MPI_COMM_WORLD);
        session.shared->end_s = session_now_s();
        faults_finish();
        history_record();
        calls_are_watched = false;
    }
    return PMPI_Finalize();
}

/* Defines an MPI function that ends a burst of compute, and that no fault strikes. */
#define WAITS(name, parameters, arguments)  \
    int MPI_##name parameters               \
    {                                       \
        if (!calls_are_watched)             \
            return PMPI_##name arguments;   \
        faults_enter_mpi();                 \
        int result = PMPI_##name arguments; \
        faults_leave_mpi();                 \
        return result;                      \
    }

/* clang-format off */
WAITS(Wait, (MPI_Request *request, MPI_Status *status), (request, status))
WAITS(Waitall, (int n, MPI_Request requests[], MPI_Status *statuses), (n, requests, statuses))
WAITS(Waitany, (int n, MPI_Request requests[], int *index, MPI_Status *status), (n, requests, index, status))
WAITS(Waitsome, (int n, MPI_Request requests[], int *n_done, int indices[], MPI_Status statuses[]),
      (n, requests, n_done, indices, statuses))
WAITS(Test, (MPI_Request *request, int *flag, MPI_Status *status), (request, flag, status))
WAITS(Testall, (int n, MPI_Request requests[], int *flag, MPI_Status statuses[]), (n, requests, flag, statuses))
WAITS(Testany, (int n, MPI_Request requests[], int *index, int *flag, MPI_Status *status),
      (n, requests, index, flag, status))
WAITS(Testsome, (int n, MPI_Request requests[], int *n_done, int indices[], MPI_Status statuses[]),
      (n, requests, n_done, indices, statuses))
WAITS(Start, (MPI_Request *request), (request))
WAITS(Startall, (int n, MPI_Request requests[]), (n, requests))
WAITS(Probe, (int peer, int tag, MPI_Comm comm, MPI_Status *status), (peer, tag, comm, status))
WAITS(Iprobe, (int peer, int tag, MPI_Comm comm, int *flag, MPI_Status *status), (peer, tag, comm, flag, status))
WAITS(Mprobe, (int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
      (peer, tag, comm, message, status))
WAITS(Mrecv, (void *to, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status),
      (to, count, type, message, status))
WAITS(Sendrecv_replace, (void *data, int count, MPI_Datatype type, int to, int tag, int from, int from_tag,
                         MPI_Comm comm, MPI_Status *status), (data, count, type, to, tag, from, from_tag, comm, status))
WAITS(Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *part), (comm, color, key, part))
WAITS(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), (comm, copy))
WAITS(Win_fence, (int assertions, MPI_Win window), (assertions, window))
/* clang-format on */
