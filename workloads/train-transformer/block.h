/* The arithmetic of a transformer block. */
#pragma once

#include "model.h"

void norm_forward(const Model *model, const float *gain, const float *in, float *out);

/* Adds to `d_in` and `d_gain`. */
void norm_backward(const Model *model, const float *gain, const float *in, const float *d_out, float *d_in,
                   float *d_gain);

/* These work on `x` and `d_x` in place, and are collective over the tensor peers. */
void block_forward(const Model *model, BlockWeights weights, BlockTape tape, float *x);
void block_backward(const Model *model, BlockWeights weights, BlockTape tape, float *d_x,
                    BlockWeights gradient);
