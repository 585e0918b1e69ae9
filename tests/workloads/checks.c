/* Checks of the workloads' arithmetic, which needs mpi.h and so cannot be part of the test binary. Each
 * prints a figure for tests/e2e/workloads_test.c to judge. None starts MPI. */
#include "workloads/common/matrix.h"
#include "workloads/common/mlp.h"
#include "workloads/common/random.h"
#include "workloads/train-ps/gradient_code.h"
#include "workloads/train-transformer/model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns the loss and adds its gradient. */
typedef double Objective(const void *model, float *parameters, float *gradient);

/* The distance between the gradient and central differences over every parameter, relative to its length. */
static double gradient_error(Objective *objective, const void *model, size_t count, float *parameters)
{
    float *gradient = allocate(count + 1, sizeof(float)), *scratch = allocate(count + 1, sizeof(float));
    objective(model, parameters, gradient);
    double error = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        float middle = parameters[i], high = middle + 2e-4f, low = middle - 2e-4f;
        parameters[i] = high;
        double rise = objective(model, parameters, scratch);
        parameters[i] = low;
        rise -= objective(model, parameters, scratch);
        parameters[i] = middle;
        error += pow(rise / (high - low) - gradient[i], 2);
        norm += pow((double)gradient[i], 2);
    }
    free(gradient);
    free(scratch);
    return sqrt(error / norm);
}

enum { N_PIXELS = 7, N_CLASSES = 3, N_SAMPLES = 5 };

static double mlp_objective(const void *model, float *parameters, float *gradient)
{
    const Mlp *mlp = model;
    uint8_t records[N_SAMPLES * (N_PIXELS + 1)];
    for (size_t i = 0; i < sizeof records; i++)
        records[i] = (uint8_t)(random_bits(3, i) % (i % (N_PIXELS + 1) == N_PIXELS ? N_CLASSES : 256));
    gradient[mlp->n_parameters] = 0;
    mlp_add_gradient(mlp, parameters, records, N_SAMPLES, 1.0f / N_SAMPLES, gradient);
    return gradient[mlp->n_parameters];
}

static double check_mlp_gradient(void)
{
    Mlp mlp = mlp_shape(N_PIXELS, 19, 2, N_CLASSES);
    float *parameters = allocate(mlp.n_parameters, sizeof(float));
    mlp_initialise(&mlp, 1, parameters);
    double error = gradient_error(mlp_objective, &mlp, mlp.n_parameters, parameters);
    free(parameters);
    return error;
}

static double transformer_objective(const void *shape, float *parameters, float *gradient)
{
    const Model *model = shape;
    const uint8_t *text = (const uint8_t *)"to be or not";
    float *tape = allocate(model_n_taped(model), sizeof(float)),
          *x = allocate(model_n_activations(model), sizeof(float));
    model_forward(model, parameters, text, tape, x);
    double loss =
        model_backward(model, parameters, text, tape, 1.0f / (float)model_n_rows(model), x, gradient);
    free(tape);
    free(x);
    return loss;
}

static double check_transformer_gradient(void)
{
    Model model = {.n_layers = 2,
                   .width = 6,
                   .n_heads = 2,
                   .context = 4,
                   .micro_batch = 2,
                   .tensor.size = 1,
                   .layers = {0, 2}};
    float *parameters = allocate(model_n_parameters(&model), sizeof(float));
    model_initialise(&model, 1, parameters);
    double error = gradient_error(transformer_objective, &model, model_n_parameters(&model), parameters);
    free(parameters);
    return error;
}

/* How many elements differ, in any bit, from a plain triple loop's. */
static double check_products(void)
{
    enum { MOST = 40 };
    float in[MOST * MOST], weights[MOST * MOST], out[MOST * MOST];
    for (int i = 0; i < MOST * MOST; i++) {
        in[i] = (float)random_signed(1, i);
        weights[i] = (float)random_signed(2, i);
    }
    int n_wrong = 0;
    for (int trial = 0; trial < 200; trial++) {
        Linear shape = {1 + (int)(random_bits(3, trial) % MOST), 1 + (int)(random_bits(4, trial) % MOST),
                        1 + (int)(random_bits(5, trial) % MOST)};
        memset(out, 0, sizeof out);
        linear_forward(shape, in, weights, out);
        for (int i = 0; i < shape.n_rows * shape.n_out; i++) {
            float sum = 0;
            for (int k = 0; k < shape.n_in; k++)
                sum += in[i / shape.n_out * shape.n_in + k] * weights[k * shape.n_out + i % shape.n_out];
            n_wrong += sum != out[i];
        }
    }
    return n_wrong;
}

enum { MOST_WORKERS = 12, CODED_BATCH = 37 };

static bool decodes_exactly(int n_workers, unsigned missing)
{
    Range columns[MOST_WORKERS];
    bool replied[MOST_WORKERS];
    int chosen[MOST_WORKERS], times_summed[CODED_BATCH] = {0};
    for (int worker = 0; worker < n_workers; worker++) {
        columns[worker] = code_columns(CODED_BATCH, n_workers, __builtin_popcount(missing), worker);
        replied[worker] = !(missing >> worker & 1);
    }
    int n_chosen = code_decode(CODED_BATCH, n_workers, columns, replied, chosen);
    for (int i = 0; i < n_chosen; i++)
        for (int column = 0; replied[chosen[i]] && column < columns[chosen[i]].count; column++)
            times_summed[columns[chosen[i]].first + column]++;
    for (int column = 0; column < CODED_BATCH; column++)
        if (times_summed[column] != 1)
            return false;
    return true;
}

/* How many sets of s missing workers, of all for every n and s, do not leave each sample summed exactly once.
 */
static double check_gradient_code(void)
{
    int n_wrong = 0;
    for (int n_workers = 1; n_workers <= MOST_WORKERS; n_workers++)
        for (unsigned missing = 0; missing < (1u << n_workers) - 1; missing++)
            n_wrong += !decodes_exactly(n_workers, missing);
    return n_wrong;
}

int main(void)
{
    printf("mlp_gradient=%g\n", check_mlp_gradient());
    printf("transformer_gradient=%g\n", check_transformer_gradient());
    printf("wrong_products=%g\n", check_products());
    printf("wrong_decodings=%g\n", check_gradient_code());
    return 0;
}
