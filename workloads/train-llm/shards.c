#include "shards.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Checkpoints alternate between two sets of files, so that a crash in one leaves the other. */
enum { N_SETS = 2 };

const Option shards_options[] = {
    {"checkpoint-size", OPTION_BYTES, offsetof(Shards, total_bytes), "0B",
     "Size of a checkpoint, written as sparse files; 14 bytes a parameter is usual", .max = 1e15},
    {"checkpoint-shards", OPTION_INT, offsetof(Shards, most_files), "2048", "Ranks that write it, at most",
     .min = 1},
    {0},
};

static int n_files(const Checkpoint *checkpoint, const Shards *shards)
{
    return min_int(shards->most_files, checkpoint->job->size);
}

/* NULL if this rank has no file. */
static char *own_path(const Checkpoint *checkpoint, const Shards *shards, int set)
{
    int stride = checkpoint->job->size / n_files(checkpoint, shards), rank = checkpoint->job->rank;
    if (rank % stride != 0 || rank / stride >= n_files(checkpoint, shards))
        return NULL;
    size_t size = strlen(checkpoint->config->path) + 32;
    char *path = allocate(size, 1);
    snprintf(path, size, "%s.shard-%d-%d", checkpoint->config->path, set, rank / stride);
    return path;
}

static int set_of(const Checkpoint *checkpoint, int step)
{
    return step / checkpoint->config->every % N_SETS;
}

void shards_read(const Checkpoint *checkpoint, const Shards *shards, int step)
{
    if (shards->total_bytes == 0)
        return;
    char *path = own_path(checkpoint, shards, set_of(checkpoint, step));
    int file = path ? open(path, O_RDONLY) : -1;
    if (file >= 0) {
        posix_fadvise(file, 0, 0, POSIX_FADV_WILLNEED);
        close(file);
    }
    free(path);
    MPI_Barrier(checkpoint->job->comm);
}

static void write_shards(const Checkpoint *checkpoint, const Shards *shards, int step)
{
    char *path = own_path(checkpoint, shards, set_of(checkpoint, step));
    int error = 0;
    if (path) {
        int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
        if (file < 0 || ftruncate(file, (off_t)(shards->total_bytes / n_files(checkpoint, shards))) != 0)
            error = errno;
        if (file >= 0)
            close(file);
    }
    free(path);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, MPI_MAX, checkpoint->job->comm);
    if (error)
        job_refuse(checkpoint->job, "cannot write the shards of %s: %s; going on without",
                   checkpoint->config->path, strerror(error));
}

void shards_after_step(const Checkpoint *checkpoint, const Shards *shards, int step, int n_steps)
{
    if (shards->total_bytes == 0 || checkpoint->config->every == 0)
        return;
    if (step < n_steps && is_due(step, checkpoint->config->every))
        write_shards(checkpoint, shards, step);
    for (int set = 0; step == n_steps && set < N_SETS; set++) {
        char *path = own_path(checkpoint, shards, set);
        if (path)
            remove(path);
        free(path);
    }
}
