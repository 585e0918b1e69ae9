/* Rank 2 of four dies, and the others print what each of ULFM's rules gives them. */
#include <mpi.h>

#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { VICTIM = 2 };

static void show(const char *what, int error)
{
    int error_class;
    MPI_Error_class(error, &error_class);
    printf("%s: %s\n", what,
           error_class == MPI_SUCCESS                    ? "success"
           : error_class == MPIX_ERR_PROC_FAILED         ? "failed"
           : error_class == MPIX_ERR_PROC_FAILED_PENDING ? "pending"
           : error_class == MPIX_ERR_REVOKED             ? "revoked"
                                                         : "another error");
}

static void show_failed_ranks(MPI_Comm comm)
{
    MPI_Group failed, all;
    MPIX_Comm_get_failed(comm, &failed);
    MPI_Comm_group(comm, &all);
    int size, rank;
    MPI_Group_size(failed, &size);
    MPI_Group_translate_ranks(failed, 1, &(int){0}, all, &rank);
    printf("%d failed: rank %d\n", size, rank);
    MPI_Group_free(&failed);
    MPI_Group_free(&all);
}

static void receive_from_anyone(MPI_Comm comm)
{
    int value = 0, n_acknowledged;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &request);
    show("wait for anyone", MPI_Wait(&request, MPI_STATUS_IGNORE));
    show("receive from anyone", MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 2, comm, MPI_STATUS_IGNORE));
    show("probe for anyone", MPI_Probe(MPI_ANY_SOURCE, 2, comm, MPI_STATUS_IGNORE));
    show_failed_ranks(comm);
    MPIX_Comm_ack_failed(comm, 4, &n_acknowledged);
    show("send to a survivor", MPI_Send(&n_acknowledged, 1, MPI_INT, 1, 1, comm));
    show("wait again", MPI_Wait(&request, MPI_STATUS_IGNORE));
    printf("got %d\n", value);
}

static void agree_twice(MPI_Comm comm, int rank)
{
    int flag = 15 & ~(1 << rank);
    show("agree", MPIX_Comm_agree(comm, &flag));
    printf("flag %d\n", flag);
    MPIX_Comm_failure_ack(comm);
    MPI_Request request;
    MPIX_Comm_iagree(comm, &flag, &request);
    show("agree once acknowledged",
         MPI_Wait(&request, MPI_STATUS_IGNORE)); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm comm, survivors;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    int rank, value = 0;
    MPI_Comm_rank(comm, &rank);
    if (rank == VICTIM) {
        sleep(1);
        raise(SIGKILL);
    }
    show("barrier", MPI_Barrier(comm));
    show("receive from the dead", MPI_Recv(&value, 1, MPI_INT, VICTIM, 0, comm, MPI_STATUS_IGNORE));
    show("send to the dead", MPI_Send(&value, 1, MPI_INT, VICTIM, 0, comm));
    if (rank == 0)
        receive_from_anyone(comm);
    if (rank == 1 && MPI_Recv(&value, 1, MPI_INT, 0, 1, comm, MPI_STATUS_IGNORE) == MPI_SUCCESS)
        MPI_Send(&value, 1, MPI_INT, 0, 1, comm);
    agree_twice(comm, rank);
    if (rank == 3)
        MPIX_Comm_revoke(comm);
    show("receive what never comes", MPI_Recv(&value, 1, MPI_INT, 3, 5, comm, MPI_STATUS_IGNORE));
    MPIX_Comm_is_revoked(comm, &value);
    printf("revoked %d\n", value);
    show("shrink", MPIX_Comm_shrink(comm, &survivors));
    MPI_Comm_rank(survivors, &value);
    show("allreduce", MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, survivors));
    printf("sum of ranks %d\n", value);
    fflush(stdout);
    MPI_Finalize();
    return 0;
}
