/* Starting, ending and asking about MPI itself. */
#include "sim/mpi/comm/local.h"
#include "sim/mpi/core/ending.h"
#include "sim/mpi/core/finalize.h"
#include "sim/mpi/core/guard.h"
#include "sim/mpi/messages/interceptor.h"

static int start_mpi(Rank *rank)
{
    if (rank->phase != MPI_NOT_STARTED)
        ending_abort(rank, "called MPI_Init twice");
    int error = interceptor ? interceptor->init(rank) : MPI_SUCCESS;
    rank->phase = MPI_STARTED;
    return call_leave(rank, MPI_COMM_WORLD, error);
}

EXPORTED int MPI_Init(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    return start_mpi(CALL_ENTER());
}

EXPORTED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    (void)argc;
    (void)argv;
    Rank *rank = CALL_ENTER();
    rank->thread_level = required;
    if (provided)
        *provided = required;
    return start_mpi(rank);
}

EXPORTED int MPI_Query_thread(int *provided)
{
    *provided = guard.current->thread_level;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Is_thread_main(int *flag)
{
    *flag = rank_running() != NULL;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Initialized(int *flag)
{
    *flag = guard.current->phase != MPI_NOT_STARTED;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Finalized(int *flag)
{
    *flag = guard.current->phase == MPI_FINALIZED;
    return MPI_SUCCESS;
}

/* Libraries clean up, and communicate, when their attributes are deleted. */
static int delete_attributes(MPI_Comm handle)
{
    Comm *comm = local_comm(handle);
    return comm && comm->extras ? notes_clear(&comm->extras->notes, handle) : MPI_SUCCESS;
}

EXPORTED int MPI_Finalize(void)
{
    int error = delete_attributes(MPI_COMM_SELF);
    if (!error)
        error = delete_attributes(MPI_COMM_WORLD);
    if (error)
        return CALL_RESULT(error);
    Rank *rank = CALL_ENTER();
    return call_leave(rank, MPI_COMM_WORLD, finalize_rank(rank) ? MPI_SUCCESS : MPI_ERR_OTHER);
}

EXPORTED int MPI_Abort(MPI_Comm comm, int code)
{
    (void)comm;
    ending_abort(CALL_ENTER(), g_strdup_printf("called MPI_Abort with code %d", code));
}

EXPORTED double MPI_Wtime(void)
{
    if (!rank_running())
        return 0;
    Rank *rank = rank_enter(CALL_SITE);
    double now_s = rank_read_clock(rank);
    rank_leave(rank);
    return now_s;
}

EXPORTED double MPI_Wtick(void)
{
    return 1e-9;
}

EXPORTED int MPI_Get_processor_name(char *name, int *length)
{
    g_strlcpy(name, guard.current->host_name, MPI_MAX_PROCESSOR_NAME);
    *length = (int)strlen(name);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Get_library_version(char *version, int *length)
{
    *length = (int)g_strlcpy(version, "Faultline " FAULTLINE_VERSION, MPI_MAX_LIBRARY_VERSION_STRING);
    return MPI_SUCCESS;
}

EXPORTED int MPI_Pcontrol(const int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}

/* Buffered sends keep their data elsewhere, so the buffer is only remembered. */
EXPORTED int MPI_Buffer_attach(void *buffer, int size_bytes)
{
    Library *library = local_library();
    if (size_bytes < 0 || (!buffer && size_bytes > 0) || library->send_buffer)
        return CALL_RESULT(MPI_ERR_BUFFER);
    library->send_buffer = buffer;
    library->send_buffer_bytes = size_bytes;
    return MPI_SUCCESS;
}

EXPORTED int MPI_Buffer_detach(void *buffer, int *size_bytes)
{
    if (!buffer || !size_bytes)
        return CALL_RESULT(MPI_ERR_ARG);
    Library *library = local_library();
    *(void **)buffer = g_steal_pointer(&library->send_buffer);
    *size_bytes = library->send_buffer_bytes;
    library->send_buffer_bytes = 0;
    return MPI_SUCCESS;
}
