#include "matrix.h"

#include "job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8, TILE_ROWS = 4, TILE_VECTORS = 2, TILE_COLUMNS = TILE_VECTORS * LANES };

typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

/* c (m x n) += a (m x k) . b (k x n). The strides of `a` let it be read transposed. */
typedef struct {
    int m, k, n;
    const float *a;
    ptrdiff_t a_row_stride, a_column_stride;
    const float *b;
    float *c;
} Product;

/* Inlined with a constant `n_rows`, so that the sums stay in registers. */
__attribute__((always_inline)) static inline void multiply_tile(Product p, int row, int n_rows, int column)
{
    Vector sums[TILE_ROWS][TILE_VECTORS];
    for (int i = 0; i < n_rows; i++)
        for (int v = 0; v < TILE_VECTORS; v++)
            sums[i][v] = ((Vector *)(p.c + (ptrdiff_t)(row + i) * p.n + column))[v];
    for (ptrdiff_t inner = 0; inner < p.k; inner++) {
        const Vector *b = (const Vector *)(p.b + inner * p.n + column);
        for (int i = 0; i < n_rows; i++)
            for (int v = 0; v < TILE_VECTORS; v++)
                sums[i][v] += p.a[(row + i) * p.a_row_stride + inner * p.a_column_stride] * b[v];
    }
    for (int i = 0; i < n_rows; i++)
        for (int v = 0; v < TILE_VECTORS; v++)
            ((Vector *)(p.c + (ptrdiff_t)(row + i) * p.n + column))[v] = sums[i][v];
}

VECTORISED static void multiply(Product p)
{
    int tiled_columns = p.n - p.n % TILE_COLUMNS, row = 0;
    for (; row + TILE_ROWS <= p.m; row += TILE_ROWS)
        for (int column = 0; column < tiled_columns; column += TILE_COLUMNS)
            multiply_tile(p, row, TILE_ROWS, column);
    for (; row < p.m; row++)
        for (int column = 0; column < tiled_columns; column += TILE_COLUMNS)
            multiply_tile(p, row, 1, column);
    for (ptrdiff_t inner = 0; inner < p.k && tiled_columns < p.n; inner++)
        for (ptrdiff_t i = 0; i < p.m; i++) {
            float a = p.a[i * p.a_row_stride + inner * p.a_column_stride];
            for (int j = tiled_columns; j < p.n; j++)
                p.c[i * p.n + j] += a * p.b[inner * p.n + j];
        }
}

void linear_forward(Linear shape, const float *in, const float *weights, float *out)
{
    multiply((Product){shape.n_rows, shape.n_in, shape.n_out, in, shape.n_in, 1, weights, out});
}

void linear_weight_gradient(Linear shape, const float *in, const float *d_out, float *d_weights)
{
    multiply((Product){shape.n_in, shape.n_rows, shape.n_out, in, 1, shape.n_in, d_out, d_weights});
}

void linear_input_gradient(Linear shape, const float *weights, const float *d_out, float *d_in)
{
    float *transposed = allocate((size_t)shape.n_in * shape.n_out, sizeof(float));
    for (ptrdiff_t out = 0; out < shape.n_out; out++)
        for (ptrdiff_t in = 0; in < shape.n_in; in++)
            transposed[out * shape.n_in + in] = weights[in * shape.n_out + out];
    linear_forward((Linear){shape.n_rows, shape.n_out, shape.n_in}, d_out, transposed, d_in);
    free(transposed);
}

float *linear_backward(Linear shape, const float *in, const float *weights, const float *d_out,
                       float *d_weights)
{
    float *d_in = allocate((size_t)shape.n_rows * shape.n_in, sizeof(float));
    linear_weight_gradient(shape, in, d_out, d_weights);
    linear_input_gradient(shape, weights, d_out, d_in);
    return d_in;
}

VECTORISED void vector_add_scaled(size_t count, float factor, const float *restrict term, float *restrict sum)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * term[i];
}

void vector_scale(size_t count, float factor, float *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= factor;
}

void vector_zero(size_t count, float *values)
{
    memset(values, 0, count * sizeof *values);
}

void vector_copy(size_t count, const float *from, float *to)
{
    memcpy(to, from, count * sizeof *to);
}

void relu_forward(size_t count, float *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] < 0 ? 0 : values[i];
}

void relu_backward(size_t count, const float *restrict out, float *restrict d_values)
{
    for (size_t i = 0; i < count; i++) {
        float d_value = d_values[i];
        d_values[i] = out[i] == 0 ? 0 : d_value;
    }
}

double softmax(int count, float *scores)
{
    float largest = scores[index_of_largest(count, scores)];
    double sum = 0;
    for (int i = 0; i < count; i++) {
        /* Rounding from double hides the last bits, in which libm differs between processors. */
        scores[i] = (float)exp((double)(scores[i] - largest));
        sum += scores[i];
    }
    vector_scale(count, (float)(1 / sum), scores);
    return largest + (float)log(sum);
}

double cross_entropy(int count, float *scores, int label, float weight)
{
    /* A label out of range was corrupted on its way here. */
    if (label >= count)
        return NAN;
    double label_score = scores[label];
    double loss = softmax(count, scores) - label_score;
    scores[label] -= 1;
    vector_scale(count, weight, scores);
    return loss;
}

int index_of_largest(int count, const float *values)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}
