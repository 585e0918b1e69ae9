#include "checkpoint.h"

#include "peer_checkpoint.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

const Option checkpoint_options[] = {
    {"checkpoint-every", OPTION_INT, offsetof(CheckpointConfig, every), "50",
     "Steps between checkpoints; 0 neither writes nor reads any"},
    {"checkpoint", OPTION_TEXT, offsetof(CheckpointConfig, path), "train.checkpoint",
     "File to save to and resume from"},
    {"memory-checkpoint-every", OPTION_INT, offsetof(CheckpointConfig, memory_every), "0",
     "Steps between checkpoints in /dev/shm, with a copy at a peer; a restart prefers them"},
    {"stop-after", OPTION_INT, offsetof(CheckpointConfig, stop_after), NULL,
     "Stop after this step, as if out of time, and keep the checkpoints", .min = 1},
    {0},
};

/* A file is a header, the shared state, and each rank's own. */
typedef struct {
    char settings[CHECKPOINT_SETTINGS_BYTES];
    uint64_t state_bytes;
    uint32_t step;
    uint32_t state_checksum;
    uint64_t header_checksum;
} Header;

enum { NO_STEP = 0, REFUSED = -1 };

static char *path_with(const Checkpoint *checkpoint, const char *suffix)
{
    size_t size = strlen(checkpoint->config->path) + strlen(suffix) + 1;
    char *path = allocate(size, 1);
    snprintf(path, size, "%s%s", checkpoint->config->path, suffix);
    return path;
}

static size_t state_bytes(const Checkpoint *checkpoint)
{
    return checkpoint->shared_bytes + checkpoint->own_bytes * checkpoint->job->size;
}

static uint32_t checksum(const void *bytes, size_t count)
{
    return (uint32_t)crc32_z(0, bytes, count);
}

static bool write_file(const Checkpoint *checkpoint, const char *path, int step, const char *state)
{
    Header header = {.state_bytes = state_bytes(checkpoint), .step = step};
    memcpy(header.settings, checkpoint->settings, strlen(checkpoint->settings));
    header.state_checksum = checksum(state, header.state_bytes);
    header.header_checksum = checksum(&header, offsetof(Header, header_checksum));
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(&header, sizeof header, 1, file) == 1 &&
                   fwrite(state, 1, header.state_bytes, file) == header.state_bytes;
    return fclose(file) == 0 && written;
}

static void replace_files(const Checkpoint *checkpoint, int step, const char *state)
{
    const char *path = checkpoint->config->path;
    char *new_path = path_with(checkpoint, ".new"), *previous_path = path_with(checkpoint, ".previous");
    if (!write_file(checkpoint, new_path, step, state) ||
        (rename(path, previous_path) != 0 && errno != ENOENT) || rename(new_path, path) != 0)
        job_refuse(checkpoint->job, "cannot write the checkpoint %s: %s; going on without", path,
                   strerror(errno));
    free(new_path);
    free(previous_path);
}

void checkpoint_save(const Checkpoint *checkpoint, int step)
{
    const Job *job = checkpoint->job;
    bool is_root = job->rank == 0;
    char *state = is_root ? allocate(state_bytes(checkpoint), 1) : NULL;
    if (checkpoint->own_bytes > 0)
        MPI_Gather((char *)checkpoint->state + checkpoint->shared_bytes, (int)checkpoint->own_bytes, MPI_BYTE,
                   is_root ? state + checkpoint->shared_bytes : NULL, (int)checkpoint->own_bytes, MPI_BYTE, 0,
                   job->comm);
    if (is_root) {
        if (checkpoint->shared_bytes > 0)
            memcpy(state, checkpoint->state, checkpoint->shared_bytes);
        replace_files(checkpoint, step, state);
    }
    free(state);
}

/* Returns the step, NO_STEP for a torn file, or REFUSED. */
static int read_stream(const Checkpoint *checkpoint, const char *path, FILE *file, char *state)
{
    Header header;
    if (fread(&header, sizeof header, 1, file) != 1 ||
        header.header_checksum != checksum(&header, offsetof(Header, header_checksum)))
        return NO_STEP;
    if (strncmp(header.settings, checkpoint->settings, sizeof header.settings) != 0 ||
        header.state_bytes != state_bytes(checkpoint)) {
        job_refuse(
            checkpoint->job,
            "%s is from a run with other options or ranks (%.*s); remove it, or name another file with "
            "--checkpoint",
            path, CHECKPOINT_SETTINGS_BYTES, header.settings);
        return REFUSED;
    }
    bool whole = fread(state, 1, header.state_bytes, file) == header.state_bytes &&
                 header.state_checksum == checksum(state, header.state_bytes);
    return whole ? (int)header.step : NO_STEP;
}

static int read_file(const Checkpoint *checkpoint, const char *suffix, char *state)
{
    char *path = path_with(checkpoint, suffix);
    FILE *file = fopen(path, "rb");
    int step = NO_STEP;
    if (file) {
        step = read_stream(checkpoint, path, file, state);
        fclose(file);
        /* Left in place, a torn file would become the next checkpoint's fallback. */
        if (step == NO_STEP) {
            char *torn_path = path_with(checkpoint, ".torn");
            job_print(checkpoint->job, "%s is torn or damaged; moving it to %s", path, torn_path);
            rename(path, torn_path);
            free(torn_path);
        }
    } else if (errno != ENOENT) {
        job_refuse(checkpoint->job, "cannot read the checkpoint %s: %s", path, strerror(errno));
        step = REFUSED;
    }
    free(path);
    return step;
}

static void distribute(const Checkpoint *checkpoint, const char *state)
{
    const Job *job = checkpoint->job;
    if (checkpoint->shared_bytes > 0) {
        if (state)
            memcpy(checkpoint->state, state, checkpoint->shared_bytes);
        MPI_Bcast(checkpoint->state, (int)checkpoint->shared_bytes, MPI_BYTE, 0, job->comm);
    }
    if (checkpoint->own_bytes > 0)
        MPI_Scatter(state ? state + checkpoint->shared_bytes : NULL, (int)checkpoint->own_bytes, MPI_BYTE,
                    (char *)checkpoint->state + checkpoint->shared_bytes, (int)checkpoint->own_bytes,
                    MPI_BYTE, 0, job->comm);
}

static bool resume_from_storage(const Checkpoint *checkpoint, int *step)
{
    const Job *job = checkpoint->job;
    *step = NO_STEP;
    if (checkpoint->config->every == 0)
        return true;
    char *state = NULL;
    if (job->rank == 0) {
        state = allocate(state_bytes(checkpoint), 1);
        *step = read_file(checkpoint, "", state);
        if (*step == NO_STEP)
            *step = read_file(checkpoint, ".previous", state);
    }
    MPI_Bcast(step, 1, MPI_INT, 0, job->comm);
    if (*step > 0) {
        distribute(checkpoint, state);
        if (!checkpoint->is_quiet)
            job_print(job, "resumed from step %d", *step);
    }
    free(state);
    return *step != REFUSED;
}

bool checkpoint_resume(const Checkpoint *checkpoint, int *step)
{
    const Job *job = checkpoint->job;
    *step = NO_STEP;
    if (checkpoint->config->memory_every > 0) {
        if (!checkpoint->state || job->size < 2)
            return job_refuse(job, "--memory-checkpoint-every needs at least two ranks that hold real state");
        *step = peer_checkpoint_resume(checkpoint);
    }
    if (*step == NO_STEP)
        return resume_from_storage(checkpoint, step);
    job_print(job, "resumed from step %d, from memory", *step);
    return true;
}

int checkpoint_last_step(const CheckpointConfig *config, int n_steps)
{
    return config->stop_after > 0 ? min_int(config->stop_after, n_steps) : n_steps;
}

void checkpoint_remove(const Checkpoint *checkpoint)
{
    if (checkpoint->config->memory_every > 0)
        peer_checkpoint_remove(checkpoint);
    if (checkpoint->job->rank != 0 || checkpoint->config->every == 0)
        return;
    char *previous_path = path_with(checkpoint, ".previous");
    remove(previous_path);
    remove(checkpoint->config->path);
    free(previous_path);
}

void checkpoint_after_step(const Checkpoint *checkpoint, int step, int n_steps)
{
    const CheckpointConfig *config = checkpoint->config;
    if (step == n_steps) {
        checkpoint_remove(checkpoint);
        return;
    }
    /* So the one in memory is never the older. */
    if (config->memory_every > 0 && (is_due(step, config->memory_every) || is_due(step, config->every)))
        peer_checkpoint_save(checkpoint, step);
    if (is_due(step, config->every))
        checkpoint_save(checkpoint, step);
}
