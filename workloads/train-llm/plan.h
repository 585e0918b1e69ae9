/* How a model is trained, and what each part of a step costs one rank. */
#pragma once

#include "../common/llm.h"
#include "../common/pipeline.h"

typedef enum { RECOMPUTE_NONE, RECOMPUTE_SELECTIVE, RECOMPUTE_FULL } Recompute;
typedef enum { ATTENTION_PLAIN, ATTENTION_FLASH } Attention;
typedef enum { SEQUENCE_WHOLE, SEQUENCE_SPLIT } SequenceParallel;
typedef enum { OPTIMIZER_REPLICATED, OPTIMIZER_SHARDED } DataParallel;

typedef struct {
    Llm llm;
    Grid grid;
    int sequence;
    int batch;
    int micro_batch;
    int n_chunks;
    int n_expert_peers;
    Recompute recompute;
    Attention attention;
    SequenceParallel sequence_parallel;
    DataParallel data_parallel;
} Plan;

extern const Option plan_options[];

/* After the grid is split. */
bool plan_check(const Job *job, const Plan *plan);

/* Micro-batches move between replicas in groups of this many. */
int plan_group_size(const Plan *plan);

typedef struct {
    double flops;
    double activation_bytes; /* that pass through kernels which memory bounds */
    int n_exchanges;         /* of activations, among tensor peers and among expert peers alike */
} PassCost;

PassCost plan_pass_cost(const Plan *plan, Pass pass);
double plan_time_s(const Plan *plan, PassCost cost);

/* The sizes of one exchange of each kind, and of a message to the next stage. */
double plan_tensor_bytes(const Plan *plan);
double plan_expert_bytes(const Plan *plan);
double plan_stage_bytes(const Plan *plan);

typedef struct {
    double dense;  /* which every replica holds */
    double expert; /* which one in n_expert_peers holds */
} Parameters;

/* Of one rank in `stage`. */
Parameters plan_parameters(const Plan *plan, int stage);
double plan_optimizer_time_s(const Plan *plan, Parameters parameters);
