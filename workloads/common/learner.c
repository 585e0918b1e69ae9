#include "learner.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_BATCH = 256, TRAINED_PER_TEST_SAMPLE = 10 };

const Option learner_model_options[] = {
    {"data", OPTION_TEXT, offsetof(Learner, folder), "/usr/share/datasets/fashion-mnist",
     "Folder of IDX files named as MNIST's, gzipped or not"},
    {"hidden", OPTION_INT, offsetof(Learner, hidden_width), "64", "Width of a hidden layer", .min = 1},
    {0},
};

const Option learner_options[] = {
    {"steps", OPTION_INT, offsetof(Learner, n_steps), "400", "Training steps", .min = 1},
    {"batch", OPTION_INT, offsetof(Learner, batch), NULL,
     "Samples a step, over all workers (default: 256, or one a worker if that is more)", .min = 1},
    {"layers", OPTION_INT, offsetof(Learner, n_hidden_layers), "1", "Hidden layers",
     .max = MLP_MAX_HIDDEN_LAYERS},
    {"evaluate-every", OPTION_INT, offsetof(Learner, evaluate_every), "100",
     "Steps between measurements of test accuracy; 0 measures it only at the end"},
    {"test-samples", OPTION_INT, offsetof(Learner, n_test_samples), NULL,
     "Test images to use, at most (default: a tenth of steps x batch)", .min = 1},
    {0},
};

bool learner_settle_batch(const Job *job, Learner *learner, int n_workers)
{
    if (learner->batch == 0)
        learner->batch = max_int(DEFAULT_BATCH, n_workers);
    return learner->batch >= n_workers ||
           job_refuse(job, "--batch %d leaves some of the %d workers without a sample", learner->batch,
                      n_workers);
}

static bool read_samples(const Job *job, Learner *learner)
{
    int n_trained = (int)fmin((double)learner->n_steps * learner->batch, INT_MAX);
    int n_tested =
        learner->n_test_samples ? learner->n_test_samples : max_int(1, n_trained / TRAINED_PER_TEST_SAMPLE);
    Samples *train = &learner->train, *test = &learner->test;
    if (!samples_read(job, learner->folder, "train", n_trained, train) ||
        !samples_read(job, learner->folder, "t10k", n_tested, test))
        return false;
    if (train->count < learner->batch)
        return job_refuse(job, "%s holds %d training images, fewer than a batch of %d; lower --batch",
                          learner->folder, train->count, learner->batch);
    if (train->n_pixels != test->n_pixels)
        return job_refuse(job, "in %s, training images have %d pixels and test images %d", learner->folder,
                          train->n_pixels, test->n_pixels);
    return true;
}

bool learner_load(const Job *job, Learner *learner, Range columns, int n_judges)
{
    learner_free(learner);
    if (!read_samples(job, learner))
        return false;
    learner->mlp = mlp_shape(learner->train.n_pixels, learner->hidden_width, learner->n_hidden_layers,
                             learner->train.n_classes);
    if (learner->mlp.n_parameters == 0)
        return job_refuse(job,
                          "the network would have over 67 million parameters; lower --hidden or --layers");
    learner->n_batches = learner->train.count / learner->batch;
    learner->n_test_samples = learner->test.count;
    learner->columns = columns;
    samples_deal(job, &learner->train, learner->batch, columns);
    samples_deal(job, &learner->test, learner->n_test_samples,
                 job->rank < n_judges ? range_part(learner->n_test_samples, n_judges, job->rank)
                                      : (Range){0});
    job_print(job, "%s: %d parameters, %d training and %d test images", job->name, learner->mlp.n_parameters,
              learner->n_batches * learner->batch, learner->n_test_samples);
    return true;
}

void learner_free(Learner *learner)
{
    free(learner->train.records);
    free(learner->test.records);
    learner->train = learner->test = (Samples){0};
}

const uint8_t *learner_records(const Learner *learner, int step)
{
    return samples_record(&learner->train, (step - 1) % learner->n_batches * learner->columns.count);
}

bool learner_evaluates(const Learner *learner, int step)
{
    return step == learner->n_steps || is_due(step, learner->evaluate_every);
}

double learner_accuracy(const Learner *learner, MPI_Comm judges, const float *parameters)
{
    int n_correct = mlp_count_correct(&learner->mlp, parameters, learner->test.records, learner->test.count);
    int total = 0;
    MPI_Reduce(&n_correct, &total, 1, MPI_INT, MPI_SUM, 0, judges);
    return (double)total / learner->n_test_samples;
}

void learner_report(const Job *job, const Learner *learner, MPI_Comm judges, int step, int n_samples,
                    const float *parameters, const char *metrics)
{
    char accuracy[32] = "";
    if (learner_evaluates(learner, step))
        snprintf(accuracy, sizeof accuracy, " accuracy=%.6g", learner_accuracy(learner, judges, parameters));
    job_print(job, "step=%d samples=%d%s%s", step, n_samples, metrics, accuracy);
}

void learner_describe(const Learner *learner, const char *mode, Checkpoint *checkpoint)
{
    snprintf(checkpoint->settings, sizeof checkpoint->settings,
             "%s, %d steps, batch %d, %d batches, %d layers of %d, optimizer %d at %g, seed %d, %s",
             checkpoint->job->name, learner->n_steps, learner->batch, learner->n_batches,
             learner->n_hidden_layers, learner->hidden_width, learner->optimizer.kind,
             learner->optimizer.learning_rate, learner->device.seed, mode);
}
