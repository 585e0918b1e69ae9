/* The image-classification task that several workloads share: options, data, network and progress lines. */
#pragma once

#include "checkpoint.h"
#include "device.h"
#include "mlp.h"
#include "optimizer.h"
#include "samples.h"

/* Slow enough that a default step on 16 ranks lasts 25 ms, as a larger network's does on a GPU. */
#define LEARNER_FLOPS_PER_S 1.96e8

typedef struct {
    const char *folder;
    int n_steps;
    int batch;
    int hidden_width;
    int n_hidden_layers;
    int evaluate_every;
    int n_test_samples;
    Optimizer optimizer;
    Device device;

    Mlp mlp;
    int n_batches;
    Range columns; /* what this rank holds of each batch */
    Samples train;
    Samples test;
} Learner;

extern const Option learner_model_options[];
extern const Option learner_options[];

/* The option groups of a Learner, for a list given to options_parse. */
#define LEARNER_OPTION_GROUPS(learner)                                \
    {learner_options, (learner)}, {learner_model_options, (learner)}, \
        {optimizer_options, &(learner)->optimizer},                   \
    {                                                                 \
        device_options, &(learner)->device                            \
    }

/* Settles the batch, which `n_workers` are to share. */
bool learner_settle_batch(const Job *job, Learner *learner, int n_workers);

/* Collective: gives this rank its `columns` of each batch, and the first `n_judges` ranks a part each of the
 * test set. It may be called again, as after the loss of ranks. */
bool learner_load(const Job *job, Learner *learner, Range columns, int n_judges);
void learner_free(Learner *learner);

/* This rank's records for `step`, counted from 1. Batches follow the order of the file, and wrap around. */
const uint8_t *learner_records(const Learner *learner, int step);

bool learner_evaluates(const Learner *learner, int step);

/* Test accuracy, on rank 0. Collective over the judges. It declares no compute: it observes the run. */
double learner_accuracy(const Learner *learner, MPI_Comm judges, const float *parameters);

/* Prints the line of a step, with `metrics` (" name=value"...) and, if it is due, the accuracy. Collective
 * over the judges. */
void learner_report(const Job *job, const Learner *learner, MPI_Comm judges, int step, int n_samples,
                    const float *parameters, const char *metrics);

/* Fills in what must not change between a checkpoint and its use; `mode` is the workload's own part of that.
 */
void learner_describe(const Learner *learner, const char *mode, Checkpoint *checkpoint);
