/* One rank's part of a transformer over bytes: learned positions, then blocks of causal attention and a ReLU
 * network, each behind an RMS norm. Tensor peers split the heads and the hidden units (Shoeybi et al., 2019).
 */
#pragma once

#include "../common/pipeline.h"

#include <stdint.h>

enum { VOCABULARY = 256, EXPANSION = 4 };

typedef struct {
    int n_layers; /* of the whole model */
    int width;
    int n_heads;
    int context;
    int micro_batch; /* sequences in a pass */
    Axis tensor;
    Range layers; /* of this stage */
} Model;

/* Where a block's tensors lie, among the parameters or in their gradient. */
typedef struct {
    float *attention_gain, *qkv, *projection, *network_gain, *up, *down;
} BlockWeights;

/* What a block's forward pass keeps for its backward pass. */
typedef struct {
    float *input, *normed_input, *qkv, *probabilities, *attended, *middle, *normed_middle, *hidden;
} BlockTape;

/* The parameters are the embeddings, the stage's blocks and the output layer. Every stage has room for all
 * three, and uses the returned range. */
size_t model_n_parameters(const Model *model);
Range model_used_parameters(const Model *model);

/* A weight's value depends on its place in the whole model, not on how the model is split. */
void model_initialise(const Model *model, int seed, float *parameters);

/* Floats in a micro-batch's activations between blocks, and in the tape of the stage. */
size_t model_n_activations(const Model *model);
size_t model_n_taped(const Model *model);

/* Of the stage's forward pass over one micro-batch. */
double model_forward_flops(const Model *model);

/* `text` holds context + 1 bytes for each sequence. `x` holds the earlier stage's output, if there is such a
 * stage, and is left with this one's. */
void model_forward(const Model *model, float *parameters, const uint8_t *text, float *tape, float *x);

/* `d_x` holds the later stage's gradient, if there is such a stage, and is left with that for the earlier
 * one. Adds to `gradient`. The last stage returns `weight` times the sum of the losses, and the others 0. */
double model_backward(const Model *model, float *parameters, const uint8_t *text, float *tape, float weight,
                      float *d_x, float *gradient);

static inline int model_n_rows(const Model *model)
{
    return model->micro_batch * model->context;
}

/* Of this rank's heads together. */
static inline int model_own_width(const Model *model)
{
    return model->width / model->tensor.size;
}
