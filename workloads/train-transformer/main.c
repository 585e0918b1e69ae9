/* Training of a small language model with data, tensor and pipeline parallelism. */
#include "../common/checkpoint.h"
#include "../common/device.h"
#include "../common/matrix.h"
#include "../common/optimizer.h"
#include "corpus.h"
#include "model.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_BATCH = 16, MAX_FLOATS = 1 << 27 };

typedef struct {
    const Job *job;
    const char *text_path;
    int n_steps;
    int batch;
    Model model;
    Grid grid;
    Optimizer optimizer;
    Device device;
    CheckpointConfig checkpoints;

    Pipeline pipeline;
    Samples sequences; /* this replica's, of every step */
    int step;
    float *parameters; /* and then the optimiser's moments */
    float *gradient;
    float *tapes; /* one for each micro-batch that can be under way */
} Trainer;

static const Option options[] = {
    {"text", OPTION_TEXT, offsetof(Trainer, text_path), "/usr/share/common-licenses/GPL-3",
     "File to learn from"},
    {"steps", OPTION_INT, offsetof(Trainer, n_steps), "100", "Training steps", .min = 1},
    {"batch", OPTION_INT, offsetof(Trainer, batch), NULL,
     "Sequences a step (default: 16, rounded up to whole micro-batches for every replica)", .min = 1},
    {"micro-batch", OPTION_INT, offsetof(Trainer, model.micro_batch), "1", "Sequences in a pass", .min = 1,
     .max = 4096},
    {"context", OPTION_INT, offsetof(Trainer, model.context), "32", "Bytes in a sequence", .min = 1,
     .max = 4096},
    {"layers", OPTION_INT, offsetof(Trainer, model.n_layers), "4", "Transformer blocks", .min = 1,
     .max = 1024},
    {"hidden", OPTION_INT, offsetof(Trainer, model.width), "32", "Width of the model", .min = 1, .max = 4096},
    {"heads", OPTION_INT, offsetof(Trainer, model.n_heads), "4", "Attention heads", .min = 1},
    {"tensor-parallel", OPTION_INT, offsetof(Trainer, grid.tensor.size), "1", "Ranks that share each layer",
     .min = 1},
    {"pipeline-parallel", OPTION_INT, offsetof(Trainer, grid.pipeline.size), "1", "Pipeline stages",
     .min = 1},
    {0},
};

static bool settle_shape(Trainer *trainer)
{
    const Job *job = trainer->job;
    const Grid *grid = &trainer->grid;
    Model *model = &trainer->model;
    if (model->width % model->n_heads != 0)
        return job_refuse(job, "--hidden %d does not divide among --heads %d", model->width, model->n_heads);
    if (model->n_heads % grid->tensor.size != 0)
        return job_refuse(job, "--heads %d do not divide among --tensor-parallel %d", model->n_heads,
                          grid->tensor.size);
    if (model->n_layers % grid->pipeline.size != 0)
        return job_refuse(job, "--layers %d do not divide among --pipeline-parallel %d", model->n_layers,
                          grid->pipeline.size);
    int round = grid->data.size * model->micro_batch;
    if (trainer->batch == 0)
        trainer->batch = (DEFAULT_BATCH + round - 1) / round * round;
    if (trainer->batch % round != 0)
        return job_refuse(job, "--batch %d does not divide among %d replicas in micro-batches of %d",
                          trainer->batch, grid->data.size, model->micro_batch);
    if ((double)trainer->n_steps * trainer->batch * (model->context + 1) > INT_MAX)
        return job_refuse(job, "--steps x --batch x --context is over the limit of 2 GiB of text");
    model->tensor = grid->tensor;
    model->layers = range_part(model->n_layers, grid->pipeline.size, grid->pipeline.index);
    trainer->pipeline = (Pipeline){grid->pipeline.size, 1, trainer->batch / round};
    return (model_n_parameters(model) <= MAX_FLOATS && model_n_taped(model) <= MAX_FLOATS) ||
           job_refuse(
               job,
               "a rank's parameters or activations would pass 512 MiB; train-llm times models of that size");
}

static double run_pass(Trainer *trainer, Pass pass, float *x, MPI_Request *send)
{
    const Job *job = trainer->job;
    const Model *model = &trainer->model;
    int count = (int)model_n_activations(model), direction = pass.is_backward ? -1 : 1;
    int micro_batch = (trainer->step - 1) * trainer->pipeline.n_micro_batches + pass.micro_batch;
    const uint8_t *text = samples_record(&trainer->sequences, micro_batch * model->micro_batch);
    float *tape = trainer->tapes + pass.micro_batch % trainer->pipeline.n_stages * model_n_taped(model);
    double loss = 0;
    if (pass.receives)
        MPI_Recv(x, count, MPI_FLOAT, grid_neighbour(job, &trainer->grid, -direction), pass.is_backward,
                 job->comm, MPI_STATUS_IGNORE);
    device_compute(&trainer->device, job->rank, trainer->step,
                   (1 + pass.is_backward) * model_forward_flops(model));
    if (pass.is_backward)
        loss = model_backward(model, trainer->parameters, text, tape,
                              1.0f / (float)(trainer->batch * model->context), x, trainer->gradient);
    else
        model_forward(model, trainer->parameters, text, tape, x);
    *send = MPI_REQUEST_NULL;
    if (pass.sends)
        MPI_Isend(x, count, MPI_FLOAT, grid_neighbour(job, &trainer->grid, direction), pass.is_backward,
                  job->comm, send);
    return loss;
}

/* Returns this replica's part of the loss, on its last stage. */
static double run_pipeline(Trainer *trainer)
{
    int n_passes = pipeline_n_passes(trainer->pipeline);
    size_t n_activations = model_n_activations(&trainer->model);
    float *messages = allocate(n_passes * n_activations, sizeof(float));
    MPI_Request *sends = allocate(n_passes, sizeof(MPI_Request));
    double loss = 0;
    for (int i = 0; i < n_passes; i++)
        loss += run_pass(trainer, pipeline_pass(trainer->pipeline, trainer->grid.pipeline.index, i),
                         messages + i * n_activations, &sends[i]);
    MPI_Waitall(n_passes, sends, MPI_STATUSES_IGNORE);
    free(messages);
    free(sends);
    return loss;
}

static void take_step(Trainer *trainer)
{
    const Job *job = trainer->job;
    Range used = model_used_parameters(&trainer->model);
    float *gradient = trainer->gradient + used.first;
    vector_zero(used.count, gradient);
    double own_loss = run_pipeline(trainer) / trainer->grid.tensor.size, loss = 0;
    MPI_Allreduce(MPI_IN_PLACE, gradient, used.count, MPI_FLOAT, MPI_SUM, trainer->grid.data.comm);
    optimizer_update(&trainer->optimizer, trainer->step, trainer->n_steps, used.count, gradient,
                     trainer->parameters + model_n_parameters(&trainer->model),
                     trainer->parameters + used.first);
    MPI_Reduce(&own_loss, &loss, 1, MPI_DOUBLE, MPI_SUM, 0, job->comm);
    job_print(job, "step=%d samples=%d loss=%.9g", trainer->step, trainer->batch, loss);
}

static bool train(Trainer *trainer)
{
    const Model *model = &trainer->model;
    size_t n_floats = (1 + OPTIMIZER_MOMENTS) * model_n_parameters(model);
    trainer->parameters = allocate(n_floats, sizeof(float));
    trainer->gradient = allocate(model_n_parameters(model), sizeof(float));
    trainer->tapes = allocate(trainer->pipeline.n_stages * model_n_taped(model), sizeof(float));
    model_initialise(model, trainer->device.seed, trainer->parameters);

    Checkpoint checkpoint = {trainer->job, &trainer->checkpoints, .state = trainer->parameters,
                             .own_bytes = n_floats * sizeof(float)};
    snprintf(checkpoint.settings, sizeof checkpoint.settings,
             "train-transformer, %d steps, batch %d x %d, %d layers of %d, %d heads, split %d x %d, "
             "optimizer %d at "
             "%g, seed %d, %.100s",
             trainer->n_steps, trainer->batch, model->context, model->n_layers, model->width, model->n_heads,
             model->tensor.size, trainer->pipeline.n_stages, trainer->optimizer.kind,
             trainer->optimizer.learning_rate, trainer->device.seed, trainer->text_path);
    bool resumed = checkpoint_resume(&checkpoint, &trainer->step);
    while (resumed && trainer->step < checkpoint_last_step(&trainer->checkpoints, trainer->n_steps)) {
        trainer->step++;
        take_step(trainer);
        checkpoint_after_step(&checkpoint, trainer->step, trainer->n_steps);
    }
    free(trainer->parameters);
    free(trainer->gradient);
    free(trainer->tapes);
    return resumed;
}

static bool run(Job *job, char **arguments)
{
    Trainer trainer = {.job = job, .device.flops_per_s = 5e8};
    const OptionGroup groups[] = {
        {options, &trainer},
        {optimizer_options, &trainer.optimizer},
        {device_options, &trainer.device},
        {checkpoint_options, &trainer.checkpoints},
        {0},
    };
    if (!options_parse(job, arguments, groups) || !grid_split(job, &trainer.grid))
        return false;
    bool succeeded = settle_shape(&trainer) &&
                     corpus_draw(job, trainer.text_path, trainer.device.seed, trainer.n_steps * trainer.batch,
                                 trainer.model.context, &trainer.sequences);
    if (succeeded) {
        const Axis *data = &trainer.grid.data;
        samples_deal(job, &trainer.sequences, trainer.batch,
                     range_part(trainer.batch, data->size, data->index));
        succeeded = train(&trainer);
    }
    free(trainer.sequences.records);
    grid_free(&trainer.grid);
    return succeeded;
}

int main(int argc, char **argv)
{
    return job_main("train-transformer", argc, argv, run);
}
