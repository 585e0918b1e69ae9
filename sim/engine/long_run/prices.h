/* What the job's activities cost in each state of the cluster, and what the start of a fault does. Each is
 * sampled when it is first asked for. */
#pragma once

#include "sim/engine/long_run/conditions.h"
#include "sim/engine/long_run/sample.h"

typedef enum { ACTIVITY_START, ACTIVITY_RELOAD, ACTIVITY_STEP, ACTIVITY_CHECKPOINT, ACTIVITY_COUNT } Activity;

typedef struct {
    Sample *sample; /* unless it finished, no attempt gets far in this state, and the rest is unset */
    double times_s[ACTIVITY_COUNT];
    double bytes_per_step;
    double n_sampled_steps;
    double n_steps_run; /* by the long run */
} Price;

typedef struct {
    Sample *sample;  /* unless it finished, the fault ends the attempt */
    double strike_s; /* when the fault started in it */
    double for_s;
    double hits;
    double delay_s; /* that the job suffers once */
    bool is_brief;  /* the fault was over within the sample, so the delay is all that it does */
} Onset;

typedef struct Prices Prices;

/* Borrows both. */
Prices *prices_new(Sampler *sampler, Conditions *conditions);

/* Both hold as long as `prices`. The state is that of the faults that bear on the job and are neither new nor
 * spent. */
Price *prices_of_state(Prices *prices, GError **error);
const Onset *prices_of_onset(Prices *prices, Condition *condition, GError **error);

/* Of Price, in the order in which they were sampled. */
const GPtrArray *prices_all(const Prices *prices);
