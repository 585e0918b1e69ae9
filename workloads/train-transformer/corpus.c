#include "corpus.h"

#include "../common/random.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Only the drawn runs are read, so the file may be of any size. */
static bool draw_from(const Job *job, const char *path, FILE *file, int seed, Samples *sequences)
{
    size_t length = record_bytes(sequences->n_pixels);
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return job_refuse(job, "--text %s is not a plain file", path);
    if ((size_t)status.st_size < length)
        return job_refuse(job, "%s has %lld bytes, and a sequence needs %zu; lower --context", path,
                          (long long)status.st_size, length);
    sequences->records = allocate(sequences->count, length);
    for (int i = 0; i < sequences->count; i++) {
        uint64_t offset = random_bits(random_key(seed, PURPOSE_SAMPLING), i) % (status.st_size - length + 1);
        if (fseeko(file, (off_t)offset, SEEK_SET) != 0 ||
            fread(samples_record(sequences, i), length, 1, file) != 1)
            return job_refuse(job, "cannot read %s at byte %llu", path, (unsigned long long)offset);
    }
    return true;
}

bool corpus_draw(const Job *job, const char *path, int seed, int count, int context, Samples *sequences)
{
    *sequences = (Samples){.count = count, .n_pixels = context};
    bool drawn = false;
    if (job->rank == 0) {
        FILE *file = fopen(path, "rb");
        drawn =
            file ? draw_from(job, path, file, seed, sequences)
                 : job_refuse(job, "cannot read %s: %s; name a text file with --text", path, strerror(errno));
        if (file)
            fclose(file);
    }
    return job_root_succeeded(job, drawn);
}
