#include "block.h"

#include "../common/matrix.h"

#include <math.h>
#include <stdlib.h>

static float inverse_rms(int width, const float *row)
{
    float sum = 0;
    for (int i = 0; i < width; i++)
        sum += row[i] * row[i];
    return 1 / sqrtf(sum / (float)width + 1e-5f);
}

void norm_forward(const Model *model, const float *gain, const float *in, float *out)
{
    int width = model->width;
    for (int row = 0; row < model_n_rows(model); row++, in += width, out += width) {
        float scale = inverse_rms(width, in);
        for (int i = 0; i < width; i++)
            out[i] = in[i] * scale * gain[i];
    }
}

void norm_backward(const Model *model, const float *gain, const float *in, const float *d_out, float *d_in,
                   float *d_gain)
{
    int width = model->width;
    for (int row = 0; row < model_n_rows(model); row++, in += width, d_out += width, d_in += width) {
        float scale = inverse_rms(width, in), along = 0;
        for (int i = 0; i < width; i++)
            along += d_out[i] * gain[i] * in[i];
        along *= scale * scale / (float)width;
        for (int i = 0; i < width; i++) {
            d_in[i] += scale * (d_out[i] * gain[i] - along * in[i]);
            d_gain[i] += d_out[i] * in[i] * scale;
        }
    }
}

/* One head over one sequence, in dense matrices of context x head_width. */
typedef struct {
    int context, width;
    float scale;
    float *query, *key, *value, *out;
    float *memory;
} Head;

static Head head_new(const Model *model)
{
    int width = model->width / model->n_heads;
    size_t size = (size_t)model->context * width;
    float *memory = allocate(4 * size, sizeof(float));
    return (Head){model->context,    width, 1 / sqrtf((float)width), memory, memory + size, memory + 2 * size,
                  memory + 3 * size, memory};
}

static int n_own_heads(const Model *model)
{
    return model->n_heads / model->tensor.size;
}

/* A row of `qkv` has each head's query, key and value side by side. Heads are counted through the sequences.
 */
static void head_exchange(const Model *model, const Head *head, int index, float *qkv, float *attended,
                          bool loads)
{
    int n_heads = n_own_heads(model);
    for (int t = 0; t < head->context; t++) {
        size_t place =
            ((size_t)(index / n_heads * head->context + t) * n_heads + index % n_heads) * head->width;
        for (int part = 0; part < 4; part++) {
            float *rows = part < 3 ? qkv : attended;
            if (!rows)
                continue;
            float *outer = part < 3 ? rows + 3 * place + part * head->width : rows + place;
            float *inner = head->memory + ((size_t)part * head->context + t) * head->width;
            vector_copy(head->width, loads ? outer : inner, loads ? inner : outer);
        }
    }
}

static void attention_forward(const Model *model, BlockTape tape)
{
    Head head = head_new(model);
    int context = head.context;
    Linear mix = {context, context, head.width};
    for (int index = 0; index < model->micro_batch * n_own_heads(model); index++) {
        float *probabilities = tape.probabilities + (size_t)index * context * context;
        head_exchange(model, &head, index, tape.qkv, NULL, true);
        vector_zero((size_t)context * context, probabilities);
        /* query . key' has the form of a gradient through `key`. */
        linear_input_gradient(mix, head.key, head.query, probabilities);
        for (int t = 0; t < context; t++) {
            float *row = probabilities + t * context;
            vector_scale(t + 1, head.scale, row);
            softmax(t + 1, row);
            vector_zero(context - t - 1, row + t + 1);
        }
        vector_zero((size_t)context * head.width, head.out);
        linear_forward(mix, probabilities, head.value, head.out);
        head_exchange(model, &head, index, NULL, tape.attended, false);
    }
    free(head.memory);
}

static void softmax_backward(int count, const float *probabilities, float scale, float *d_values)
{
    float mean = 0;
    for (int i = 0; i < count; i++)
        mean += probabilities[i] * d_values[i];
    for (int i = 0; i < count; i++)
        d_values[i] = scale * probabilities[i] * (d_values[i] - mean);
}

static void attention_backward(const Model *model, BlockTape tape, float *d_attended, float *d_qkv)
{
    Head head = head_new(model), d_head = head_new(model);
    int context = head.context;
    Linear mix = {context, context, head.width};
    float *d_scores = allocate((size_t)context * context, sizeof(float));
    for (int index = 0; index < model->micro_batch * n_own_heads(model); index++) {
        const float *probabilities = tape.probabilities + (size_t)index * context * context;
        head_exchange(model, &head, index, tape.qkv, NULL, true);
        head_exchange(model, &d_head, index, NULL, d_attended, true);
        vector_zero((size_t)3 * context * head.width, d_head.memory);
        vector_zero((size_t)context * context, d_scores);
        linear_weight_gradient(mix, probabilities, d_head.out, d_head.value);
        linear_input_gradient(mix, head.value, d_head.out, d_scores);
        for (int t = 0; t < context; t++)
            softmax_backward(context, probabilities + t * context, head.scale, d_scores + t * context);
        linear_forward(mix, d_scores, head.key, d_head.query);
        linear_weight_gradient(mix, d_scores, head.query, d_head.key);
        head_exchange(model, &d_head, index, d_qkv, NULL, false);
    }
    free(d_scores);
    free(head.memory);
    free(d_head.memory);
}

static void sum_over_peers(const Model *model, float *activations)
{
    if (model->tensor.size > 1)
        MPI_Allreduce(MPI_IN_PLACE, activations, (int)model_n_activations(model), MPI_FLOAT, MPI_SUM,
                      model->tensor.comm);
}

/* Each half of a block widens the normed activations to features of this rank's own, and narrows some again.
 */
static Linear widening(const Model *model, int factor)
{
    return (Linear){model_n_rows(model), model->width, factor * model_own_width(model)};
}

static Linear narrowing(const Model *model, int factor)
{
    return (Linear){model_n_rows(model), factor * model_own_width(model), model->width};
}

static size_t n_features(const Model *model, int factor)
{
    return (size_t)model_n_rows(model) * factor * model_own_width(model);
}

static void widen(const Model *model, int factor, const float *normed, const float *weights, float *features)
{
    vector_zero(n_features(model, factor), features);
    linear_forward(widening(model, factor), normed, weights, features);
}

static void narrow_into(const Model *model, int factor, const float *features, const float *weights, float *x)
{
    float *update = allocate(model_n_activations(model), sizeof(float));
    linear_forward(narrowing(model, factor), features, weights, update);
    sum_over_peers(model, update);
    vector_add_scaled(model_n_activations(model), 1, update, x);
    free(update);
}

void block_forward(const Model *model, BlockWeights weights, BlockTape tape, float *x)
{
    vector_copy(model_n_activations(model), x, tape.input);
    norm_forward(model, weights.attention_gain, x, tape.normed_input);
    widen(model, 3, tape.normed_input, weights.qkv, tape.qkv);
    attention_forward(model, tape);
    narrow_into(model, 1, tape.attended, weights.projection, x);

    vector_copy(model_n_activations(model), x, tape.middle);
    norm_forward(model, weights.network_gain, x, tape.normed_middle);
    widen(model, EXPANSION, tape.normed_middle, weights.up, tape.hidden);
    relu_forward(n_features(model, EXPANSION), tape.hidden);
    narrow_into(model, EXPANSION, tape.hidden, weights.down, x);
}

void block_backward(const Model *model, BlockWeights weights, BlockTape tape, float *d_x,
                    BlockWeights gradient)
{
    float *d_hidden =
        linear_backward(narrowing(model, EXPANSION), tape.hidden, weights.down, d_x, gradient.down);
    relu_backward(n_features(model, EXPANSION), tape.hidden, d_hidden);
    float *d_normed =
        linear_backward(widening(model, EXPANSION), tape.normed_middle, weights.up, d_hidden, gradient.up);
    sum_over_peers(model, d_normed);
    norm_backward(model, weights.network_gain, tape.middle, d_normed, d_x, gradient.network_gain);
    free(d_hidden);
    free(d_normed);

    float *d_attended =
        linear_backward(narrowing(model, 1), tape.attended, weights.projection, d_x, gradient.projection);
    float *d_qkv = allocate(n_features(model, 3), sizeof(float));
    attention_backward(model, tape, d_attended, d_qkv);
    d_normed = linear_backward(widening(model, 3), tape.normed_input, weights.qkv, d_qkv, gradient.qkv);
    sum_over_peers(model, d_normed);
    norm_backward(model, weights.attention_gain, tape.input, d_normed, d_x, gradient.attention_gain);
    free(d_attended);
    free(d_qkv);
    free(d_normed);
}
