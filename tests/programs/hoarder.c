/* Uses storage. Usage: hoarder write|pretend|memory MEGABYTES */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_and_read(const char *path, size_t size)
{
    char *bytes = calloc(size, 1);
    FILE *file = fopen(path, "w+b");
    if (fwrite(bytes, 1, size, file) != size || fseek(file, 0, SEEK_SET) != 0 ||
        fread(bytes, 1, size, file) != size)
        abort();
    fclose(file);
    free(bytes);
}

static void pretend(const char *path, size_t size)
{
    int file = open(path, O_RDWR | O_CREAT, 0666);
    if (ftruncate(file, (off_t)size) != 0 || write(file, path, 4) != 4 ||
        posix_fadvise(file, 0, 0, POSIX_FADV_WILLNEED) != 0)
        abort();
    close(file);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    size_t size = strtoul(argv[2], NULL, 10) * 1000000;
    char path[64] = "/dev/shm/hoard";
    if (strcmp(argv[1], "memory") != 0)
        snprintf(path, sizeof path, "hoard%d", rank);
    struct stat status;
    printf("rank %d found %ld bytes\n", rank, stat(path, &status) == 0 ? (long)status.st_size : -1);
    (strcmp(argv[1], "pretend") == 0 ? pretend : write_and_read)(path, size);
    sleep(1);
    MPI_Finalize();
    return 0;
}
