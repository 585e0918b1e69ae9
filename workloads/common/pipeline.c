#include "pipeline.h"

bool grid_split(const Job *job, Grid *grid)
{
    Axis *tensor = &grid->tensor, *data = &grid->data;
    long long replica_size = (long long)tensor->size * grid->pipeline.size;
    if (job->size % replica_size != 0)
        return job_refuse(
            job,
            "%d ranks do not divide into replicas of %lld (--tensor-parallel %d x --pipeline-parallel %d)",
            job->size, replica_size, tensor->size, grid->pipeline.size);
    data->size = (int)(job->size / replica_size);
    tensor->index = job->rank % tensor->size;
    data->index = job->rank / tensor->size % data->size;
    grid->pipeline.index = job->rank / tensor->size / data->size;
    MPI_Comm_split(job->comm, job->rank / tensor->size, 0, &tensor->comm);
    MPI_Comm_split(job->comm, grid->pipeline.index * tensor->size + tensor->index, 0, &data->comm);
    grid->pipeline.comm = MPI_COMM_NULL;
    return true;
}

void grid_free(Grid *grid)
{
    MPI_Comm_free(&grid->tensor.comm);
    MPI_Comm_free(&grid->data.comm);
}

int grid_neighbour(const Job *job, const Grid *grid, int direction)
{
    return (job->rank + job->size + direction * grid->tensor.size * grid->data.size) % job->size;
}

/* Micro-batches go through the chunks in groups of n_stages. */
static Pass nth_pass(Pipeline pipeline, int stage, bool is_backward, int nth)
{
    int n_stages = pipeline.n_stages, round = nth / n_stages, chunk = round % pipeline.n_chunks;
    int position = (is_backward ? pipeline.n_chunks - 1 - chunk : chunk) * n_stages + stage;
    bool has_earlier = position > 0, has_later = position < n_stages * pipeline.n_chunks - 1;
    return (Pass){is_backward, round / pipeline.n_chunks * n_stages + nth % n_stages, position,
                  .receives = is_backward ? has_later : has_earlier,
                  .sends = is_backward ? has_earlier : has_later};
}

Pass pipeline_pass(Pipeline pipeline, int stage, int index)
{
    int n_forward = pipeline_n_passes(pipeline) / 2, n_later_stages = pipeline.n_stages - 1 - stage;
    int n_warm_up = min_int(n_forward, pipeline.n_chunks == 1 ? n_later_stages
                                                              : 2 * n_later_stages + (pipeline.n_chunks - 1) *
                                                                                         pipeline.n_stages);
    if (index < n_warm_up)
        return nth_pass(pipeline, stage, false, index);
    if (index >= 2 * n_forward - n_warm_up)
        return nth_pass(pipeline, stage, true, index - n_forward);
    int steady = index - n_warm_up;
    return steady % 2 ? nth_pass(pipeline, stage, true, steady / 2)
                      : nth_pass(pipeline, stage, false, n_warm_up + steady / 2);
}
