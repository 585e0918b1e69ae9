/* Labelled images: rank 0 reads as many as the run needs and deals them out. */
#pragma once

#include "job.h"

#include <stdint.h>

typedef struct {
    int count;
    int n_pixels;
    int n_classes;
    uint8_t *records; /* each is the pixels, then the label; for free() */
} Samples;

static inline size_t record_bytes(int n_pixels)
{
    return (size_t)n_pixels + 1;
}

static inline uint8_t *samples_record(const Samples *samples, int index)
{
    return samples->records + (size_t)index * record_bytes(samples->n_pixels);
}

/* Collective: rank 0 reads at most `wanted` samples from the IDX files of `split` ("train" or "t10k"). The
 * other ranks learn the shape and get no records. */
bool samples_read(const Job *job, const char *folder, const char *split, int wanted, Samples *samples);

/* Collective: cuts the samples into whole batches and leaves each rank with its `columns` of every batch.
 * Those of different ranks may overlap. */
void samples_deal(const Job *job, Samples *samples, int batch, Range columns);
