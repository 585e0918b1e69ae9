#include "samples.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { IDX_UNSIGNED_BYTES = 0x0800, MAX_PIXELS = 1 << 20, MAX_ITEMS = 1 << 26, TAG_DEAL = 900 };

typedef struct {
    char path[PATH_MAX];
    gzFile stream;
    int n_items;
    int item_bytes;
} IdxFile;

static bool read_bytes(const Job *job, const IdxFile *file, void *bytes, int count)
{
    int n_read = gzread(file->stream, bytes, count), error;
    gzerror(file->stream, &error);
    return (n_read == count && error == Z_OK) ||
           job_refuse(job, "%s is %s; copy it again", file->path,
                      error == Z_OK || error == Z_BUF_ERROR ? "cut short" : "damaged or unreadable");
}

static bool read_header(const Job *job, IdxFile *file, int n_dimensions)
{
    uint64_t item_bytes = 1;
    for (int field = 0; field <= n_dimensions; field++) {
        uint8_t bytes[4];
        if (!read_bytes(job, file, bytes, sizeof bytes))
            return false;
        uint32_t value = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
        if (field == 0 && value != (uint32_t)(IDX_UNSIGNED_BYTES | n_dimensions))
            return job_refuse(job, "%s is not an IDX file of bytes in %d dimensions", file->path,
                              n_dimensions);
        if (field == 1)
            file->n_items = value <= MAX_ITEMS ? (int)value : 0;
        if (field > 1)
            item_bytes *= value;
    }
    if (file->n_items == 0 || item_bytes == 0 || item_bytes > MAX_PIXELS)
        return job_refuse(job, "%s must hold 1 to %d items of 1 to %d bytes", file->path, MAX_ITEMS,
                          MAX_PIXELS);
    file->item_bytes = (int)item_bytes;
    return true;
}

static bool open_idx(const Job *job, const char *stem, const char *kind, int n_dimensions, IdxFile *file)
{
    /* The original archives unpack to names with a dot before "idx". */
    for (int form = 0; form < 4; form++) {
        int length = snprintf(file->path, sizeof file->path, "%s-%s%cidx%d-ubyte%s", stem, kind,
                              form < 2 ? '-' : '.', n_dimensions, form % 2 ? ".gz" : "");
        if (length >= PATH_MAX)
            return job_refuse(job, "the path of --data is too long");
        file->stream = gzopen(file->path, "rb");
        if (file->stream) {
            gzbuffer(file->stream, 1 << 16);
            return read_header(job, file, n_dimensions);
        }
        if (errno != ENOENT)
            return job_refuse(job, "cannot read %s: %s", file->path, strerror(errno));
    }
    return job_refuse(job,
                      "there is no %s-%s-idx%d-ubyte, gzipped or not; install dataset-fashion-mnist or name "
                      "a folder of IDX files with --data",
                      stem, kind, n_dimensions);
}

static bool read_records(const Job *job, const IdxFile *images, const IdxFile *labels, int wanted,
                         Samples *samples)
{
    if (images->n_items != labels->n_items)
        return job_refuse(job, "%s holds %d images, but %s holds %d labels", images->path, images->n_items,
                          labels->path, labels->n_items);
    samples->count = min_int(wanted, images->n_items);
    samples->n_pixels = images->item_bytes;
    if ((size_t)samples->count * record_bytes(samples->n_pixels) > INT_MAX)
        return job_refuse(job, "the run needs over 2 GiB of %s, which is the limit", images->path);
    samples->records = allocate(samples->count, record_bytes(samples->n_pixels));
    uint8_t *classes = allocate(labels->n_items, 1);
    bool whole = read_bytes(job, labels, classes, labels->n_items);
    for (int i = 0; i < labels->n_items; i++)
        samples->n_classes = max_int(samples->n_classes, classes[i] + 1);
    for (int i = 0; whole && i < samples->count; i++) {
        uint8_t *record = samples_record(samples, i);
        whole = read_bytes(job, images, record, samples->n_pixels);
        record[samples->n_pixels] = classes[i];
    }
    free(classes);
    return whole;
}

static bool read_files(const Job *job, const char *folder, const char *split, int wanted, Samples *samples)
{
    /* On the heap, as simulated ranks may have small stacks. */
    struct {
        char stem[PATH_MAX];
        IdxFile images, labels;
    } *files = allocate(1, sizeof *files);
    snprintf(files->stem, sizeof files->stem, "%s/%s", folder, split);
    bool whole = open_idx(job, files->stem, "images", 3, &files->images) &&
                 open_idx(job, files->stem, "labels", 1, &files->labels) &&
                 read_records(job, &files->images, &files->labels, wanted, samples);
    gzclose(files->images.stream);
    gzclose(files->labels.stream);
    free(files);
    return whole;
}

bool samples_read(const Job *job, const char *folder, const char *split, int wanted, Samples *samples)
{
    *samples = (Samples){0};
    if (job->rank == 0 && !read_files(job, folder, split, wanted, samples))
        samples->count = 0;
    int shape[] = {samples->count, samples->n_pixels, samples->n_classes};
    MPI_Bcast(shape, 3, MPI_INT, 0, job->comm);
    *samples = (Samples){shape[0], shape[1], shape[2], samples->records};
    return samples->count > 0;
}

static Samples new_share(const Samples *all, int batch, Range columns)
{
    Samples share = *all;
    share.count = all->count / batch * columns.count;
    share.records = allocate(share.count, record_bytes(share.n_pixels));
    return share;
}

static Samples cut_share(const Samples *all, int batch, Range columns)
{
    Samples share = new_share(all, batch, columns);
    for (int i = 0; i < share.count; i++) {
        int source = i / columns.count * batch + columns.first + i % columns.count;
        memcpy(samples_record(&share, i), samples_record(all, source), record_bytes(all->n_pixels));
    }
    return share;
}

static int total_bytes(const Samples *samples)
{
    return samples->count * (int)record_bytes(samples->n_pixels);
}

void samples_deal(const Job *job, Samples *samples, int batch, Range columns)
{
    Samples all = *samples;
    if (job->rank != 0) {
        *samples = new_share(&all, batch, columns);
        MPI_Send(&columns, 2, MPI_INT, 0, TAG_DEAL, job->comm);
        MPI_Recv(samples->records, total_bytes(samples), MPI_BYTE, 0, TAG_DEAL, job->comm, MPI_STATUS_IGNORE);
        return;
    }
    for (int peer = 1; peer < job->size; peer++) {
        Range asked = {0};
        MPI_Recv(&asked, 2, MPI_INT, peer, TAG_DEAL, job->comm, MPI_STATUS_IGNORE);
        Samples share = cut_share(&all, batch, asked);
        MPI_Send(share.records, total_bytes(&share), MPI_BYTE, peer, TAG_DEAL, job->comm);
        free(share.records);
    }
    *samples = cut_share(&all, batch, columns);
    free(all.records);
}
