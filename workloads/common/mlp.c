#include "mlp.h"

#include "matrix.h"
#include "random.h"
#include "samples.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK_ROWS = 32, MAX_PARAMETERS = 1 << 26 };

/* Each layer's input for a chunk of samples, then the scores. */
typedef struct {
    float *values[MLP_MAX_HIDDEN_LAYERS + 2];
} Activations;

Mlp mlp_shape(int n_pixels, int hidden_width, int n_hidden_layers, int n_classes)
{
    Mlp mlp = {.n_layers = n_hidden_layers + 1, .widths = {n_pixels}};
    for (int layer = 0; layer < mlp.n_layers; layer++) {
        mlp.widths[layer + 1] = layer < n_hidden_layers ? hidden_width : n_classes;
        int64_t end = mlp.offsets[layer] + (int64_t)(mlp.widths[layer] + 1) * mlp.widths[layer + 1];
        if (end > MAX_PARAMETERS)
            return (Mlp){0};
        mlp.offsets[layer + 1] = (int)end;
    }
    mlp.n_parameters = mlp.offsets[mlp.n_layers];
    return mlp;
}

static int bias_offset(const Mlp *mlp, int layer)
{
    return mlp->offsets[layer + 1] - mlp->widths[layer + 1];
}

void mlp_initialise(const Mlp *mlp, int seed, float *parameters)
{
    uint64_t key = random_key(seed, PURPOSE_WEIGHTS);
    for (int layer = 0; layer < mlp->n_layers; layer++) {
        double bound = sqrt(3.0 / mlp->widths[layer]);
        for (int i = mlp->offsets[layer]; i < bias_offset(mlp, layer); i++)
            parameters[i] = (float)(bound * random_signed(key, i));
        vector_zero(mlp->widths[layer + 1], parameters + bias_offset(mlp, layer));
    }
}

VECTORISED void mlp_inputs(const Mlp *mlp, const uint8_t *records, int count, float *inputs)
{
    size_t n_pixels = mlp->widths[0];
    for (int row = 0; row < count; row++, records += record_bytes(mlp->widths[0]), inputs += n_pixels)
        for (size_t i = 0; i < n_pixels; i++)
            inputs[i] = (float)(records[i] - 64) / 128;
}

void mlp_layer_forward(const Mlp *mlp, const float *parameters, int layer, int count, const float *in,
                       float *out)
{
    Linear shape = {count, mlp->widths[layer], mlp->widths[layer + 1]};
    for (int row = 0; row < count; row++)
        vector_copy(shape.n_out, parameters + bias_offset(mlp, layer), out + (size_t)row * shape.n_out);
    linear_forward(shape, in, parameters + mlp->offsets[layer], out);
    if (layer + 1 < mlp->n_layers)
        relu_forward((size_t)count * shape.n_out, out);
}

/* Made for each call, so that simulated ranks reuse one another's memory while it is in the cache. */
static Activations activations_new(const Mlp *mlp, int count)
{
    Activations activations = {0};
    for (int layer = 0; layer <= mlp->n_layers; layer++)
        activations.values[layer] =
            allocate((size_t)min_int(count, CHUNK_ROWS) * mlp->widths[layer], sizeof(float));
    return activations;
}

static void activations_free(const Mlp *mlp, Activations *activations)
{
    for (int layer = 0; layer <= mlp->n_layers; layer++)
        free(activations->values[layer]);
}

/* Returns the scores. */
static float *forward(const Mlp *mlp, const float *parameters, const uint8_t *records, int count,
                      Activations *activations)
{
    float **values = activations->values;
    mlp_inputs(mlp, records, count, values[0]);
    for (int layer = 0; layer < mlp->n_layers; layer++)
        mlp_layer_forward(mlp, parameters, layer, count, values[layer], values[layer + 1]);
    return values[mlp->n_layers];
}

/* Starts from the gradient of the scores, and replaces each layer's input with its gradient. */
static void backward(const Mlp *mlp, const float *parameters, int count, Activations *activations,
                     float *gradient)
{
    for (int layer = mlp->n_layers - 1; layer >= 0; layer--) {
        Linear shape = {count, mlp->widths[layer], mlp->widths[layer + 1]};
        float *in = activations->values[layer], *d_out = activations->values[layer + 1];
        float *d_weights = gradient + mlp->offsets[layer];
        for (int row = 0; row < count; row++)
            vector_add_scaled(shape.n_out, 1, d_out + (size_t)row * shape.n_out,
                              gradient + bias_offset(mlp, layer));
        if (layer == 0) {
            linear_weight_gradient(shape, in, d_out, d_weights);
            break;
        }
        size_t n_values = (size_t)count * shape.n_in;
        float *d_in = linear_backward(shape, in, parameters + mlp->offsets[layer], d_out, d_weights);
        relu_backward(n_values, in, d_in);
        vector_copy(n_values, d_in, in);
        free(d_in);
    }
}

static int label_of(const Mlp *mlp, const uint8_t *records, int row)
{
    return records[(row + 1) * record_bytes(mlp->widths[0]) - 1];
}

void mlp_add_gradient(const Mlp *mlp, const float *parameters, const uint8_t *records, int count,
                      float weight, float *gradient)
{
    Activations activations = activations_new(mlp, count);
    int n_classes = mlp->widths[mlp->n_layers];
    double loss = 0;
    for (int first = 0; first < count; first += CHUNK_ROWS) {
        int n_rows = min_int(CHUNK_ROWS, count - first);
        const uint8_t *chunk = records + first * record_bytes(mlp->widths[0]);
        float *scores = forward(mlp, parameters, chunk, n_rows, &activations);
        for (int row = 0; row < n_rows; row++)
            loss += cross_entropy(n_classes, scores + row * n_classes, label_of(mlp, chunk, row), weight);
        backward(mlp, parameters, n_rows, &activations, gradient);
    }
    gradient[mlp->n_parameters] += (float)(weight * loss);
    activations_free(mlp, &activations);
}

int mlp_count_correct(const Mlp *mlp, const float *parameters, const uint8_t *records, int count)
{
    Activations activations = activations_new(mlp, count);
    int n_classes = mlp->widths[mlp->n_layers], n_correct = 0;
    for (int first = 0; first < count; first += CHUNK_ROWS) {
        int n_rows = min_int(CHUNK_ROWS, count - first);
        const uint8_t *chunk = records + first * record_bytes(mlp->widths[0]);
        const float *scores = forward(mlp, parameters, chunk, n_rows, &activations);
        for (int row = 0; row < n_rows; row++)
            n_correct += index_of_largest(n_classes, scores + row * n_classes) == label_of(mlp, chunk, row);
    }
    activations_free(mlp, &activations);
    return n_correct;
}
