/* A multi-layer perceptron with ReLU and a cross-entropy loss. Free of MPI; the caller holds the parameters,
 * as one array of each layer's weights and then its biases. */
#pragma once

#include <stdint.h>

enum { MLP_MAX_HIDDEN_LAYERS = 16 };

typedef struct {
    int n_layers;
    int n_parameters;
    int widths[MLP_MAX_HIDDEN_LAYERS + 2];
    int offsets[MLP_MAX_HIDDEN_LAYERS + 2]; /* of each layer's parameters */
} Mlp;

/* n_parameters is 0 for a network too large to index. */
Mlp mlp_shape(int n_pixels, int hidden_width, int n_hidden_layers, int n_classes);

void mlp_initialise(const Mlp *mlp, int seed, float *parameters);

/* Adds `weight` times each record's gradient to `gradient`, and `weight` times its loss to the element after
 * the last parameter's, so that one reduction sums both. */
void mlp_add_gradient(const Mlp *mlp, const float *parameters, const uint8_t *records, int count,
                      float weight, float *gradient);

/* How many of the records it labels rightly. */
int mlp_count_correct(const Mlp *mlp, const float *parameters, const uint8_t *records, int count);

/* For inference in stages: `count` rows of widths[0] inputs, and of widths[layer + 1] outputs. */
void mlp_inputs(const Mlp *mlp, const uint8_t *records, int count, float *inputs);
void mlp_layer_forward(const Mlp *mlp, const float *parameters, int layer, int count, const float *in,
                       float *out);

/* The usual count: two operations a parameter forward, and four backward. */
static inline double mlp_training_flops(const Mlp *mlp, int count)
{
    return 6.0 * mlp->n_parameters * count;
}
