/* Operation counts follow Narayanan et al. (2021), and activation sizes Korthikanti et al. (2022). */
#include "plan.h"

#include "../common/ballast.h"

/* Adam in mixed precision reads and writes a 32-bit weight and two moments, reads a gradient and writes a
 * weight. */
enum { OPTIMIZER_BYTES_PER_PARAMETER = 2 * 3 * 4 + 2 * HALF_BYTES };

const Option plan_options[] = {
    {"sequence", OPTION_INT, offsetof(Plan, sequence), NULL, "Tokens in a sequence", .min = 1},
    {"batch", OPTION_INT, offsetof(Plan, batch), NULL, "Sequences a step", .min = 1, .max = 1e6},
    {"micro-batch", OPTION_INT, offsetof(Plan, micro_batch), "1", "Sequences in a pass", .min = 1,
     .max = 1e6},
    {"tensor-parallel", OPTION_INT, offsetof(Plan, grid.tensor.size), "1", "Ranks that share each layer",
     .min = 1},
    {"pipeline-parallel", OPTION_INT, offsetof(Plan, grid.pipeline.size), "1", "Pipeline stages", .min = 1},
    {"interleave", OPTION_INT, offsetof(Plan, n_chunks), "1", "Runs of layers in a stage; 1 is plain 1F1B",
     .min = 1, .max = 1000},
    {"expert-parallel", OPTION_INT, offsetof(Plan, n_expert_peers), "1", "Replicas that share the experts",
     .min = 1},
    {"data-parallel", OPTION_CHOICE, offsetof(Plan, data_parallel), "replicated",
     "Every replica optimises all of its weights, or a shard of them", .choices = "replicated|sharded"},
    {"recompute", OPTION_CHOICE, offsetof(Plan, recompute), "none",
     "What the backward pass computes again: nothing, attention or whole layers",
     .choices = "none|selective|full"},
    {"sequence-parallel", OPTION_CHOICE, offsetof(Plan, sequence_parallel), "off",
     "Whether tensor peers split the norms and dropouts too", .choices = "off|on"},
    {"attention", OPTION_CHOICE, offsetof(Plan, attention), "plain",
     "flash keeps attention scores out of memory and skips the masked half", .choices = "plain|flash"},
    {0},
};

int plan_group_size(const Plan *plan)
{
    return plan->n_chunks > 1 ? plan->grid.pipeline.size : 1;
}

bool plan_check(const Job *job, const Plan *plan)
{
    const Llm *llm = &plan->llm;
    int n_stages = plan->grid.pipeline.size, n_replicas = plan->grid.data.size;
    if (plan->n_chunks > 1 && n_stages == 1)
        return job_refuse(job, "--interleave %d needs --pipeline-parallel 2 or more", plan->n_chunks);
    if (llm->n_layers < (long long)n_stages * plan->n_chunks)
        return job_refuse(job, "--layers %d are too few for --pipeline-parallel %d x --interleave %d",
                          llm->n_layers, n_stages, plan->n_chunks);
    long long round = (long long)n_replicas * plan->micro_batch * plan_group_size(plan);
    if (plan->batch % round != 0)
        return job_refuse(job, "--batch %d is no multiple of %lld (%d replicas x --micro-batch %d%s)",
                          plan->batch, round, n_replicas, plan->micro_batch,
                          plan->n_chunks > 1 ? " x stages, for --interleave" : "");
    if (llm->n_experts % plan->n_expert_peers != 0 || n_replicas % plan->n_expert_peers != 0)
        return job_refuse(job, "--expert-parallel %d must divide both --experts %d and the %d replicas",
                          plan->n_expert_peers, llm->n_experts, n_replicas);
    if (n_stages > 1 && plan_stage_bytes(plan) > BALLAST_MAX_PIECE_BYTES)
        return job_refuse(job,
                          "a message between stages would pass 1 GiB; lower --micro-batch or --sequence");
    return llm_check_tensor_parallel(job, llm, plan->grid.tensor.size);
}

static double n_tokens(const Plan *plan)
{
    return (double)plan->micro_batch * plan->sequence;
}

static int n_positions(const Plan *plan)
{
    return plan->grid.pipeline.size * plan->n_chunks;
}

/* These three are for one token's forward pass, summed over the tensor peers. */
static PassCost attention_core(const Plan *plan)
{
    double flops = 4.0 * plan->sequence * plan->llm.hidden;
    return plan->attention == ATTENTION_FLASH ? (PassCost){flops / 2}
                                              : (PassCost){flops, 5.0 * plan->llm.n_heads * plan->sequence};
}

static PassCost rest_of_layer(const Plan *plan)
{
    const Llm *llm = &plan->llm;
    double n_copies = plan->sequence_parallel == SEQUENCE_SPLIT ? 1 : plan->grid.tensor.size;
    double network_bytes =
        (llm->network == NETWORK_GATED ? 6.0 : 4.0) * llm->network_width * llm->n_active_experts;
    return (PassCost){2 * llm_layer_parameters(llm, llm->n_active_experts),
                      (10 * n_copies + 8) * llm->hidden + network_bytes};
}

static PassCost output_layer(const Plan *plan)
{
    return (PassCost){2 * llm_embedding_parameters(&plan->llm), 4.0 * plan->llm.vocabulary};
}

static void add_cost(PassCost *sum, double factor, PassCost term)
{
    sum->flops += factor * term.flops;
    sum->activation_bytes += factor * term.activation_bytes;
}

/* A backward pass is twice the work of a forward pass, plus what it recomputes. */
PassCost plan_pass_cost(const Plan *plan, Pass pass)
{
    int n_layers = range_part(plan->llm.n_layers, n_positions(plan), pass.position).count,
        work = 1 + pass.is_backward;
    bool redoes_layer = pass.is_backward && plan->recompute == RECOMPUTE_FULL;
    bool redoes_attention = pass.is_backward && plan->recompute != RECOMPUTE_NONE;
    double share = n_tokens(plan) / plan->grid.tensor.size;
    PassCost cost = {.n_exchanges = 2 * n_layers * (1 + redoes_layer)};
    add_cost(&cost, share * n_layers * (work + redoes_layer), rest_of_layer(plan));
    add_cost(&cost, share * n_layers * (work + redoes_attention), attention_core(plan));
    if (pass.position == n_positions(plan) - 1)
        add_cost(&cost, share * work, output_layer(plan));
    return cost;
}

double plan_time_s(const Plan *plan, PassCost cost)
{
    const Llm *llm = &plan->llm;
    if (llm->device.flops_per_s == 0)
        return 0;
    return device_time_s(&llm->device, cost.flops) + cost.activation_bytes / llm->activation_bytes_per_s;
}

double plan_tensor_bytes(const Plan *plan)
{
    return n_tokens(plan) * plan->llm.hidden * HALF_BYTES;
}

/* Each tensor peer sends its part. */
double plan_stage_bytes(const Plan *plan)
{
    return plan_tensor_bytes(plan) / plan->grid.tensor.size;
}

double plan_expert_bytes(const Plan *plan)
{
    return plan_stage_bytes(plan) * plan->llm.n_active_experts;
}

Parameters plan_parameters(const Plan *plan, int stage)
{
    const Llm *llm = &plan->llm;
    int n_stages = plan->grid.pipeline.size, n_layers = 0;
    for (int position = stage; position < n_positions(plan); position += n_stages)
        n_layers += range_part(llm->n_layers, n_positions(plan), position).count;
    int n_embeddings = n_stages == 1 ? llm_n_embeddings(llm) : stage == 0 || stage == n_stages - 1;
    double dense = n_layers * llm_attention_parameters(llm) + n_embeddings * llm_embedding_parameters(llm);
    double expert = n_layers * llm_expert_parameters(llm) * llm->n_experts / plan->n_expert_peers;
    double n_peers = plan->grid.tensor.size;
    return plan->n_expert_peers > 1 ? (Parameters){dense / n_peers, expert / n_peers}
                                    : (Parameters){(dense + expert) / n_peers};
}

double plan_optimizer_time_s(const Plan *plan, Parameters parameters)
{
    double n_updated =
        plan->data_parallel == OPTIMIZER_SHARDED
            ? (parameters.dense + parameters.expert * plan->n_expert_peers) / plan->grid.data.size
            : parameters.dense + parameters.expert;
    if (plan->llm.device.flops_per_s == 0)
        return 0;
    return n_updated * OPTIMIZER_BYTES_PER_PARAMETER / plan->llm.memory_bytes_per_s;
}
