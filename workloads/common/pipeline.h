/* Where a rank stands among tensor, data and pipeline parallelism, and the order of a pipeline stage's work.
 */
#pragma once

#include "job.h"

typedef struct {
    int size;
    int index; /* of this rank */
    MPI_Comm comm;
} Axis;

/* Ranks are numbered as in Megatron-LM: tensor peers are neighbours, then come replicas, then stages. */
typedef struct {
    Axis tensor, data, pipeline;
} Grid;

/* Collective. The tensor and pipeline sizes are given; the data size follows from the ranks. */
bool grid_split(const Job *job, Grid *grid);
void grid_free(Grid *grid);

/* The rank of the next (1) or previous (-1) stage, around the ends. */
int grid_neighbour(const Job *job, const Grid *grid, int direction);

/* One forward, one backward (Narayanan et al., 2021). With `n_chunks` above 1 a stage holds that many
 * separate runs of layers, and `n_micro_batches` must be a multiple of `n_stages`. */
typedef struct {
    int n_stages;
    int n_chunks;
    int n_micro_batches;
} Pipeline;

typedef struct {
    bool is_backward;
    int micro_batch;
    int position;  /* of its layers in the model, from 0 to n_stages * n_chunks - 1 */
    bool receives; /* from the neighbouring stage */
    bool sends;
} Pass;

static inline int pipeline_n_passes(Pipeline pipeline)
{
    return 2 * pipeline.n_chunks * pipeline.n_micro_batches;
}

Pass pipeline_pass(Pipeline pipeline, int stage, int index);
