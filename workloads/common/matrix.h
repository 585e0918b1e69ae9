/* Dense arithmetic on row-major floats. Every sum runs in index order, whatever the width of the processor's
 * vectors, so results are the same on all of them. */
#pragma once

#include <stddef.h>

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* A linear map from `n_in` to `n_out` features, applied to `n_rows` rows. Weights are n_in x n_out. */
typedef struct {
    int n_rows;
    int n_in;
    int n_out;
} Linear;

/* out += in . weights */
void linear_forward(Linear shape, const float *in, const float *weights, float *out);

/* d_weights += in' . d_out */
void linear_weight_gradient(Linear shape, const float *in, const float *d_out, float *d_weights);

/* d_in += d_out . weights' */
void linear_input_gradient(Linear shape, const float *weights, const float *d_out, float *d_in);

/* Adds to `d_weights` and returns the gradient of `in`, for free(). */
float *linear_backward(Linear shape, const float *in, const float *weights, const float *d_out,
                       float *d_weights);

/* sum += factor * term */
void vector_add_scaled(size_t count, float factor, const float *restrict term, float *restrict sum);
void vector_scale(size_t count, float factor, float *values);
void vector_zero(size_t count, float *values);
void vector_copy(size_t count, const float *from, float *to);

/* Keeps NaNs, so that corruption shows. */
void relu_forward(size_t count, float *values);
void relu_backward(size_t count, const float *restrict out, float *restrict d_values);

/* Turns scores into probabilities and returns the logarithm of the normaliser. */
double softmax(int count, float *scores);

/* Returns the cross-entropy of `scores` against `label` and replaces them with `weight` times its gradient.
 */
double cross_entropy(int count, float *scores, int label, float weight);

int index_of_largest(int count, const float *values);
