/* The shape of a large language model and the GPU that runs it, for the workloads that only keep time. */
#pragma once

#include "device.h"

enum { HALF_BYTES = 2 }; /* weights, activations and gradients are 16-bit */

enum { PRESET_GPT2 = 0, PRESET_LLAMA3_8B = 6 };

typedef enum { NETWORK_PLAIN, NETWORK_GATED } NetworkKind;
typedef enum { CALLS_FUSED, CALLS_PER_LAYER } TensorCalls;

typedef struct {
    int preset;
    int gpu;
    int n_layers;
    int hidden;
    int n_heads;
    int n_kv_heads;
    int network_width;
    NetworkKind network;
    int vocabulary;
    int n_experts;
    int n_active_experts;
    Device device;
    double activation_bytes_per_s;
    double memory_bytes_per_s;
    TensorCalls tensor_calls;
} Llm;

extern const Option llm_options[];

/* Reads the command line over the chosen GPU's and model's presets and, if `trains`, that model's usual
 * training layout, whose options `groups` must then hold. */
bool llm_parse(Job *job, char **arguments, const OptionGroup *groups, bool trains, Llm *llm);

bool llm_check_tensor_parallel(const Job *job, const Llm *llm, int n_peers);

/* Parameters of one layer: its attention, and one of its experts (the only one, in a dense model). */
double llm_attention_parameters(const Llm *llm);
double llm_expert_parameters(const Llm *llm);

/* Of the input or the output layer. */
double llm_embedding_parameters(const Llm *llm);

/* GPT's input and output layers are one matrix; the gated models have two. */
int llm_n_embeddings(const Llm *llm);

/* Of one layer, when `n_experts` of them count. */
double llm_layer_parameters(const Llm *llm, double n_experts);

double llm_parameters(const Llm *llm);
