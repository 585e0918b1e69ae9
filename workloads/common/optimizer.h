/* Adam (Kingma and Ba, 2015) and SGD with momentum. The learning rate rises over the first twentieth of the
 * run and then falls linearly. */
#pragma once

#include "options.h"

typedef enum { OPTIMIZER_ADAM, OPTIMIZER_SGD } OptimizerKind;

typedef struct {
    OptimizerKind kind;
    double learning_rate; /* 0: the kind's default */
} Optimizer;

extern const Option optimizer_options[];

/* How many floats of state, zero at first, go with each parameter. */
enum { OPTIMIZER_MOMENTS = 2 };

/* `step` runs from 1 to `n_steps`. */
void optimizer_update(const Optimizer *optimizer, int step, int n_steps, size_t count, const float *gradient,
                      float *moments, float *parameters);
