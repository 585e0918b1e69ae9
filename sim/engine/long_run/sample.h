/* A few steps of the real program, simulated in full by an engine of their own. */
#pragma once

#include "sim/base/record.h"
#include "sim/recovery/allocation.h"
#include "sim/scenario/scenario.h"

/* The job of a sample starts this late, so that the fabric has settled after the faults that are in force
 * from 0. */
#define SAMPLE_START_S 600.0

typedef struct {
    const Scenario *scenario;
    const Allocation *allocation;
    const char *profile_path; /* where measured compute is saved; may be NULL */
    Recorder *recorder;       /* gets signs of life */
    const Events *events;     /* whose time they carry */
    int n_taken;
} Sampler;

typedef struct {
    int number;
    double time_s, sent_bytes;
    double checkpoint_s; /* since the step before */
} SampledStep;

typedef struct {
    double compute_s, transfer_s;
} SampledRank;

/* Times are from the job's start. */
typedef struct {
    Ending ending; /* ENDING_FINISHED once it has done its steps */
    double end_s, detection_s;
    char *who, *why;
    GArray *steps, *ranks;
    char *last_line; /* that named a step */
    GArray *events;  /* of Record, with interned strings */
    double *hits;    /* of each fault */
} Sample;

/* Runs `n_steps` under `faults` (FaultSpecs). With `resumes`, the program finds the files of the last sample.
 */
Sample *sample_take(Sampler *sampler, GPtrArray *faults, int n_steps, bool resumes, GError **error);
void sample_free(Sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, sample_free)

/* Removes what the samples have left. */
void sample_tidy(void);
