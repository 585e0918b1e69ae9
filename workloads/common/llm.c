#include "llm.h"

typedef struct {
    const char *shape;
    const char *training;
} Preset;

#define GPT_TRAINING "--sequence 2048 --recompute full --tensor-parallel 8 "
#define LLAMA_SHAPE "--kv-heads 8 --network gated "
#define LLAMA_TRAINING "--attention flash --sequence-parallel on --data-parallel sharded "

/* In the order of --model's choices. Shapes are those published with each model; the GPT sizes from 40B up
 * are Narayanan et al.'s (2021). */
static const Preset presets[] = {
    [PRESET_GPT2] = {"--layers 12 --hidden 768 --heads 12 --vocabulary 50257", "--sequence 1024 --batch 512"},
    {"--layers 48 --hidden 1600 --heads 25 --vocabulary 50257", "--sequence 1024 --batch 512"},
    {"--layers 48 --hidden 8192 --heads 64 --vocabulary 51200",
     GPT_TRAINING "--pipeline-parallel 2 --batch 1536"},
    {"--layers 96 --hidden 12288 --heads 96 --vocabulary 51200",
     GPT_TRAINING "--pipeline-parallel 8 --interleave 3 --batch 1536"},
    {"--layers 105 --hidden 20480 --heads 128 --vocabulary 51200",
     GPT_TRAINING "--pipeline-parallel 35 --interleave 3 --batch 2520"},
    {"--layers 128 --hidden 25600 --heads 160 --vocabulary 51200",
     GPT_TRAINING "--pipeline-parallel 64 --batch 3072"},
    [PRESET_LLAMA3_8B] = {LLAMA_SHAPE
                          "--layers 32 --hidden 4096 --heads 32 --network-width 14336 --vocabulary 128256",
                          LLAMA_TRAINING "--sequence 8192 --batch 512"},
    {LLAMA_SHAPE "--layers 80 --hidden 8192 --heads 64 --network-width 28672 --vocabulary 128256",
     LLAMA_TRAINING "--sequence 8192 --tensor-parallel 8 --pipeline-parallel 4 --batch 1024"},
    {LLAMA_SHAPE "--layers 126 --hidden 16384 --heads 128 --network-width 53248 --vocabulary 128256",
     LLAMA_TRAINING "--sequence 8192 --tensor-parallel 8 --pipeline-parallel 16 --interleave 4 --batch 2048"},
    {LLAMA_SHAPE "--layers 32 --hidden 4096 --heads 32 --network-width 14336 --vocabulary 32000 --experts 8 "
                 "--active-experts 2",
     LLAMA_TRAINING "--sequence 4096 --expert-parallel 8 --pipeline-parallel 4 --batch 256"},
};

/* Memory rates are the data sheets'. results/train-llm says how the others were fitted. */
static const char *const gpus[] = {
    "--device-flops 2.09e14 --activation-rate 8.35e11 --memory-rate 2.039e12",
    "--device-flops 6.63e14 --activation-rate 1.37e12 --memory-rate 3.35e12",
};

const Option llm_options[] = {
    {"model", OPTION_CHOICE, offsetof(Llm, preset), NULL, "Preset, which the other options override",
     .choices =
         "gpt2|gpt2-xl|gpt-40b|gpt-175b|gpt-530b|gpt-1t|llama3-8b|llama3-70b|llama3-405b|mixtral-8x7b"},
    {"gpu", OPTION_CHOICE, offsetof(Llm, gpu), "a100", "Preset for the device's three rates",
     .choices = "a100|h100"},
    {"layers", OPTION_INT, offsetof(Llm, n_layers), NULL, "Transformer layers", .min = 1, .max = 1e4},
    {"hidden", OPTION_INT, offsetof(Llm, hidden), NULL, "Width of the model", .min = 1, .max = 1e6},
    {"heads", OPTION_INT, offsetof(Llm, n_heads), NULL, "Attention heads", .min = 1},
    {"kv-heads", OPTION_INT, offsetof(Llm, n_kv_heads), NULL, "Heads of keys and values (default: --heads)",
     .min = 1},
    {"network-width", OPTION_INT, offsetof(Llm, network_width), NULL,
     "Width of the feed-forward network (default: 4 x --hidden)", .min = 1},
    {"network", OPTION_CHOICE, offsetof(Llm, network), "plain", "Two matrices in that network, or three",
     .choices = "plain|gated"},
    {"vocabulary", OPTION_INT, offsetof(Llm, vocabulary), NULL, "Distinct tokens", .min = 1},
    {"experts", OPTION_INT, offsetof(Llm, n_experts), "1", "Feed-forward networks in a layer", .min = 1,
     .max = 1e4},
    {"active-experts", OPTION_INT, offsetof(Llm, n_active_experts), "1", "Experts that a token visits",
     .min = 1},
    {"activation-rate", OPTION_REAL, offsetof(Llm, activation_bytes_per_s), NULL,
     "Bytes of activations a second through the kernels that memory bounds, in training", .min = 1},
    {"memory-rate", OPTION_REAL, offsetof(Llm, memory_bytes_per_s), NULL,
     "Bytes a second of the device's memory", .min = 1},
    {"tensor-calls", OPTION_CHOICE, offsetof(Llm, tensor_calls), NULL,
     "One call for all layers of a pass, with the same bytes, or every layer's own calls",
     .choices = "fused|per-layer"},
    {0},
};

bool llm_parse(Job *job, char **arguments, const OptionGroup *groups, bool trains, Llm *llm)
{
    if (!options_parse(job, arguments, groups) || !options_underlay(job, gpus[llm->gpu], arguments, groups) ||
        !options_underlay(job, presets[llm->preset].shape, arguments, groups) ||
        (trains && !options_underlay(job, presets[llm->preset].training, arguments, groups)))
        return false;
    if (llm->n_kv_heads == 0)
        llm->n_kv_heads = llm->n_heads;
    if (llm->network_width == 0)
        llm->network_width = 4 * llm->hidden;
    if (llm->hidden % llm->n_heads != 0)
        return job_refuse(job, "--hidden %d does not divide among --heads %d", llm->hidden, llm->n_heads);
    if (llm->n_heads % llm->n_kv_heads != 0)
        return job_refuse(job, "--heads %d do not divide among --kv-heads %d", llm->n_heads, llm->n_kv_heads);
    return llm->n_active_experts <= llm->n_experts ||
           job_refuse(job, "--active-experts %d is more than --experts %d", llm->n_active_experts,
                      llm->n_experts);
}

bool llm_check_tensor_parallel(const Job *job, const Llm *llm, int n_peers)
{
    return llm->n_heads % n_peers == 0 ||
           job_refuse(job, "--heads %d do not divide among --tensor-parallel %d", llm->n_heads, n_peers);
}

double llm_attention_parameters(const Llm *llm)
{
    return 2.0 * llm->hidden * llm->hidden * (1 + (double)llm->n_kv_heads / llm->n_heads);
}

double llm_expert_parameters(const Llm *llm)
{
    return (llm->network == NETWORK_GATED ? 3.0 : 2.0) * llm->hidden * llm->network_width;
}

double llm_embedding_parameters(const Llm *llm)
{
    return (double)llm->hidden * llm->vocabulary;
}

double llm_layer_parameters(const Llm *llm, double n_experts)
{
    return llm_attention_parameters(llm) + n_experts * llm_expert_parameters(llm);
}

int llm_n_embeddings(const Llm *llm)
{
    return llm->network == NETWORK_GATED ? 2 : 1;
}

double llm_parameters(const Llm *llm)
{
    return llm->n_layers * llm_layer_parameters(llm, llm->n_experts) +
           llm_n_embeddings(llm) * llm_embedding_parameters(llm);
}
