/* OpenMP regions and a thread beside MPI. An argument makes the thread call MPI itself. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static int rank;

static void *greet(void *calls_mpi)
{
    printf("%d greets from a thread\n", rank);
    if (calls_mpi)
        MPI_Barrier(MPI_COMM_WORLD);
    return NULL;
}

int main(int argc, char **argv)
{
    int provided, n_threads = 0;
    long sum = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(3) reduction(+ : n_threads)
    {
        n_threads++;
#pragma omp master
#pragma omp critical
        MPI_Barrier(MPI_COMM_WORLD);
#pragma omp for schedule(dynamic) reduction(+ : sum)
        for (int i = 0; i < 100 * (rank + 1); i++)
            sum += i;
    }
#pragma omp parallel for schedule(dynamic) reduction(+ : sum) num_threads(1)
    for (int i = 0; i < 4; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        sum += i * rank;
    }
    printf("%d summed %ld in %d threads\n", rank, sum, n_threads);
    pthread_t thread;
    pthread_create(&thread, NULL, greet, argv[1]);
    pthread_join(thread, NULL);
    MPI_Finalize();
    return 0;
}
