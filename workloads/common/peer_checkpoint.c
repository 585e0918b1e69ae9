#include "peer_checkpoint.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* The older of two generations is overwritten, and only when all ranks have the newer. */
typedef enum { NEWER, OLDER, N_GENERATIONS } Generation;
typedef enum { OWN, WARDS, N_HOLDINGS } Holding;
enum { TAG_IMAGE = 7001, PATH_BYTES = 128 };

typedef struct {
    uint32_t checksum; /* of the rest */
    int step;
    char state[];
} Image;

static size_t image_bytes(const Checkpoint *checkpoint)
{
    return sizeof(Image) + checkpoint->shared_bytes + checkpoint->own_bytes;
}

static uint32_t checksum_of(const Checkpoint *checkpoint, const Image *image)
{
    return (uint32_t)crc32_z(0, (const Bytef *)&image->step, image_bytes(checkpoint) - offsetof(Image, step));
}

/* Jobs share a memory disk, so the name tells the settings, the checkpoint's path and the user apart. */
static void name_file(const Checkpoint *checkpoint, Holding holding, Generation generation,
                      char path[PATH_BYTES])
{
    uLong job = crc32_z(0, (const Bytef *)checkpoint->settings, strlen(checkpoint->settings));
    job = crc32_z(job, (const Bytef *)checkpoint->config->path, strlen(checkpoint->config->path));
    snprintf(path, PATH_BYTES, "/dev/shm/checkpoint-%u-%08lx-%d-of-%d-%s-%s", getuid(), job,
             checkpoint->job->rank, checkpoint->job->size, holding == OWN ? "own" : "ward",
             generation == NEWER ? "newer" : "older");
}

/* A rank's keeper holds its copy; it is the keeper of its ward. */
static int keeper_of(const Job *job)
{
    return (job->rank + job->size / 2) % job->size;
}

static int ward_of(const Job *job)
{
    return (job->rank + job->size - job->size / 2) % job->size;
}

static int store(const Checkpoint *checkpoint, Holding holding, const Image *image)
{
    char newer[PATH_BYTES], older[PATH_BYTES];
    name_file(checkpoint, holding, NEWER, newer);
    name_file(checkpoint, holding, OLDER, older);
    rename(newer, older);
    FILE *file = fopen(newer, "wb");
    if (!file)
        return errno;
    bool written = fwrite(image, image_bytes(checkpoint), 1, file) == 1;
    return fclose(file) == 0 && written ? 0 : errno;
}

void peer_checkpoint_save(const Checkpoint *checkpoint, int step)
{
    const Job *job = checkpoint->job;
    int size = (int)image_bytes(checkpoint);
    Image *own = allocate(size, 1), *wards = allocate(size, 1);
    own->step = step;
    if (checkpoint->state)
        memcpy(own->state, checkpoint->state, size - sizeof *own);
    own->checksum = checksum_of(checkpoint, own);
    MPI_Sendrecv(own, size, MPI_BYTE, keeper_of(job), TAG_IMAGE, wards, size, MPI_BYTE, ward_of(job),
                 TAG_IMAGE, job->comm, MPI_STATUS_IGNORE);
    int error = store(checkpoint, OWN, own);
    error = error ? error : store(checkpoint, WARDS, wards);
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_INT, MPI_MAX, job->comm);
    if (error)
        job_refuse(job, "cannot write a checkpoint to /dev/shm: %s; going on without", strerror(error));
    free(own);
    free(wards);
}

/* Its step is 0 if it is missing or torn. */
static Image *load(const Checkpoint *checkpoint, Holding holding, Generation generation)
{
    char path[PATH_BYTES];
    name_file(checkpoint, holding, generation, path);
    Image *image = allocate(image_bytes(checkpoint), 1);
    FILE *file = fopen(path, "rb");
    if (!file || fread(image, image_bytes(checkpoint), 1, file) != 1 ||
        image->checksum != checksum_of(checkpoint, image))
        image->step = 0;
    if (file)
        fclose(file);
    return image;
}

/* The newest of `steps` that is at most `limit`. */
static int newest_until(const int *steps, int count, int limit)
{
    int newest = 0;
    for (int i = 0; i < count; i++)
        if (steps[i] <= limit)
            newest = max_int(newest, steps[i]);
    return newest;
}

static int agree_on_step(const Job *job, const int *steps, int count)
{
    for (int limit = INT32_MAX;;) {
        int step = newest_until(steps, count, limit);
        MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_INT, MPI_MIN, job->comm);
        if (step == limit)
            return step;
        limit = step;
    }
}

static Image *with_step(Image *const images[N_GENERATIONS], int step)
{
    return images[NEWER]->step == step ? images[NEWER] : images[OLDER];
}

/* A keeper sends its copy only to a ward that has lost its own. */
static void restore(const Checkpoint *checkpoint, Image *own, const Image *wards, int step)
{
    const Job *job = checkpoint->job;
    int size = (int)image_bytes(checkpoint), lacks = own->step != step, ward_lacks;
    MPI_Sendrecv(&lacks, 1, MPI_INT, keeper_of(job), TAG_IMAGE, &ward_lacks, 1, MPI_INT, ward_of(job),
                 TAG_IMAGE, job->comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv(wards, size, MPI_BYTE, ward_lacks ? ward_of(job) : MPI_PROC_NULL, TAG_IMAGE, own, size,
                 MPI_BYTE, lacks ? keeper_of(job) : MPI_PROC_NULL, TAG_IMAGE, job->comm, MPI_STATUS_IGNORE);
    if (checkpoint->state)
        memcpy(checkpoint->state, own->state, size - sizeof *own);
}

int peer_checkpoint_resume(const Checkpoint *checkpoint)
{
    const Job *job = checkpoint->job;
    Image *images[N_HOLDINGS][N_GENERATIONS];
    int steps[N_HOLDINGS * N_GENERATIONS];
    for (int i = 0; i < N_HOLDINGS * N_GENERATIONS; i++)
        steps[i] = (images[i / N_GENERATIONS][i % N_GENERATIONS] =
                        load(checkpoint, i / N_GENERATIONS, i % N_GENERATIONS))
                       ->step;
    MPI_Sendrecv_replace(&steps[N_GENERATIONS], N_GENERATIONS, MPI_INT, ward_of(job), TAG_IMAGE,
                         keeper_of(job), TAG_IMAGE, job->comm, MPI_STATUS_IGNORE);
    int step = agree_on_step(job, steps, N_HOLDINGS * N_GENERATIONS);
    if (step > 0) {
        restore(checkpoint, with_step(images[OWN], step), with_step(images[WARDS], step), step);
        peer_checkpoint_save(checkpoint, step);
    }
    for (int i = 0; i < N_HOLDINGS * N_GENERATIONS; i++)
        free(images[i / N_GENERATIONS][i % N_GENERATIONS]);
    return step;
}

void peer_checkpoint_remove(const Checkpoint *checkpoint)
{
    for (int i = 0; i < N_HOLDINGS * N_GENERATIONS; i++) {
        char path[PATH_BYTES];
        name_file(checkpoint, i / N_GENERATIONS, i % N_GENERATIONS, path);
        remove(path);
    }
}
