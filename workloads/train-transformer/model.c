#include "model.h"

#include "../common/matrix.h"
#include "../common/random.h"
#include "block.h"

#include <math.h>
#include <stdlib.h>

static bool is_first(const Model *model)
{
    return model->layers.first == 0;
}

static bool is_last(const Model *model)
{
    return model->layers.first + model->layers.count == model->n_layers;
}

static size_t embedding_size(const Model *model)
{
    return (size_t)(VOCABULARY + model->context) * model->width;
}

static size_t block_size(const Model *model)
{
    return (size_t)model->width * (2 + (4 + 2 * EXPANSION) * model_own_width(model));
}

/* The output layer is a gain and then weights. */
static size_t output_offset(const Model *model)
{
    return embedding_size(model) + model->layers.count * block_size(model);
}

size_t model_n_parameters(const Model *model)
{
    return output_offset(model) + (size_t)model->width * (1 + VOCABULARY);
}

Range model_used_parameters(const Model *model)
{
    size_t first = is_first(model) ? 0 : embedding_size(model);
    size_t end = is_last(model) ? model_n_parameters(model) : output_offset(model);
    return (Range){(int)first, (int)(end - first)};
}

static float *take(float **cursor, size_t count)
{
    *cursor += count;
    return *cursor - count;
}

static BlockWeights block_weights(const Model *model, float *parameters, int block)
{
    float *cursor = parameters + embedding_size(model) + block * block_size(model);
    size_t square = (size_t)model->width * model_own_width(model);
    BlockWeights weights;
    weights.attention_gain = take(&cursor, model->width);
    weights.qkv = take(&cursor, 3 * square);
    weights.projection = take(&cursor, square);
    weights.network_gain = take(&cursor, model->width);
    weights.up = take(&cursor, EXPANSION * square);
    weights.down = cursor;
    return weights;
}

size_t model_n_activations(const Model *model)
{
    return (size_t)model_n_rows(model) * model->width;
}

static size_t n_probabilities(const Model *model)
{
    return (size_t)model_n_rows(model) * model->context * (model->n_heads / model->tensor.size);
}

static size_t block_tape_size(const Model *model)
{
    size_t n_activations = model_n_activations(model);
    return 4 * n_activations + (4 + EXPANSION) * n_activations / model->tensor.size + n_probabilities(model);
}

/* The tape is the stage's output, then each block's. */
size_t model_n_taped(const Model *model)
{
    return model_n_activations(model) + model->layers.count * block_tape_size(model);
}

static BlockTape block_tape(const Model *model, float *tape, int block)
{
    size_t n_activations = model_n_activations(model), n_own = n_activations / model->tensor.size;
    float *cursor = tape + n_activations + block * block_tape_size(model);
    BlockTape parts;
    parts.input = take(&cursor, n_activations);
    parts.normed_input = take(&cursor, n_activations);
    parts.qkv = take(&cursor, 3 * n_own);
    parts.probabilities = take(&cursor, n_probabilities(model));
    parts.attended = take(&cursor, n_own);
    parts.middle = take(&cursor, n_activations);
    parts.normed_middle = take(&cursor, n_activations);
    parts.hidden = cursor;
    return parts;
}

double model_forward_flops(const Model *model)
{
    double block = (double)block_size(model) + 2.0 * model->context * model_own_width(model);
    return 2.0 * model_n_rows(model) *
           (model->layers.count * block + (is_last(model) ? model->width * VOCABULARY : 0));
}

/* Draws the given rows and columns of a matrix. */
static void draw(uint64_t key, Range rows, Range columns, double bound, float *weights)
{
    for (int row = 0; row < rows.count; row++)
        for (int column = 0; column < columns.count; column++)
            *weights++ =
                (float)(bound * random_signed(random_bits(key, rows.first + row), columns.first + column));
}

static Range own_features(const Model *model, int factor)
{
    return range_part(factor * model->width, model->tensor.size, model->tensor.index);
}

void model_initialise(const Model *model, int seed, float *parameters)
{
    uint64_t key = random_key(seed, PURPOSE_WEIGHTS);
    Range all = {0, model->width};
    double bound = 1 / sqrt(model->width);
    float *output = parameters + output_offset(model);
    draw(random_bits(key, 0), (Range){0, VOCABULARY + model->context}, all, 0.5, parameters);
    draw(random_bits(key, 1), all, (Range){0, VOCABULARY}, bound, output + model->width);
    for (int i = 0; i < model->width; i++)
        output[i] = 1;
    for (int block = 0; block < model->layers.count; block++) {
        BlockWeights weights = block_weights(model, parameters, block);
        uint64_t block_key = random_bits(key, 2 + model->layers.first + block);
        draw(random_bits(block_key, 0), all, own_features(model, 3), bound, weights.qkv);
        draw(random_bits(block_key, 1), own_features(model, 1), all, bound, weights.projection);
        draw(random_bits(block_key, 2), all, own_features(model, EXPANSION), bound, weights.up);
        draw(random_bits(block_key, 3), own_features(model, EXPANSION), all, bound / 2, weights.down);
        for (int i = 0; i < model->width; i++)
            weights.attention_gain[i] = weights.network_gain[i] = 1;
    }
}

/* The byte of `row`; the one to predict follows it. */
static const uint8_t *token_at(const Model *model, const uint8_t *text, int row)
{
    return text + row + row / model->context;
}

static float *token_vector(const Model *model, float *embeddings, const uint8_t *text, int row)
{
    return embeddings + (size_t)*token_at(model, text, row) * model->width;
}

static float *position_vector(const Model *model, float *embeddings, int row)
{
    return embeddings + (size_t)(VOCABULARY + row % model->context) * model->width;
}

void model_forward(const Model *model, float *parameters, const uint8_t *text, float *tape, float *x)
{
    size_t width = model->width;
    for (int row = 0; is_first(model) && row < model_n_rows(model); row++) {
        vector_copy(width, token_vector(model, parameters, text, row), x + row * width);
        vector_add_scaled(width, 1, position_vector(model, parameters, row), x + row * width);
    }
    for (int block = 0; block < model->layers.count; block++)
        block_forward(model, block_weights(model, parameters, block), block_tape(model, tape, block), x);
    vector_copy(model_n_activations(model), x, tape);
}

/* The output layer, forward and backward. Every tensor peer does all of it. */
static double predict(const Model *model, const float *gain, const uint8_t *text, const float *x,
                      float weight, float *d_x, float *d_gain)
{
    Linear shape = {model_n_rows(model), model->width, VOCABULARY};
    float *normed = allocate(model_n_activations(model), sizeof(float));
    float *scores = allocate((size_t)shape.n_rows * VOCABULARY, sizeof(float));
    norm_forward(model, gain, x, normed);
    linear_forward(shape, normed, gain + model->width, scores);
    double loss = 0;
    for (int row = 0; row < shape.n_rows; row++)
        loss += cross_entropy(VOCABULARY, scores + (size_t)row * VOCABULARY, token_at(model, text, row)[1],
                              weight);
    float *d_normed = linear_backward(shape, normed, gain + model->width, scores, d_gain + model->width);
    vector_zero(model_n_activations(model), d_x);
    norm_backward(model, gain, x, d_normed, d_x, d_gain);
    free(normed);
    free(scores);
    free(d_normed);
    return weight * loss;
}

double model_backward(const Model *model, float *parameters, const uint8_t *text, float *tape, float weight,
                      float *d_x, float *gradient)
{
    size_t width = model->width, output = output_offset(model);
    double loss =
        is_last(model) ? predict(model, parameters + output, text, tape, weight, d_x, gradient + output) : 0;
    for (int block = model->layers.count - 1; block >= 0; block--)
        block_backward(model, block_weights(model, parameters, block), block_tape(model, tape, block), d_x,
                       block_weights(model, gradient, block));
    for (int row = 0; is_first(model) && row < model_n_rows(model); row++) {
        vector_add_scaled(width, 1, d_x + row * width, token_vector(model, gradient, text, row));
        vector_add_scaled(width, 1, d_x + row * width, position_vector(model, gradient, row));
    }
    return loss;
}
