/* The timing of Megatron-style training: the messages and the compute of each step, without the arithmetic.
 */
#include "../common/balance.h"
#include "../common/ballast.h"
#include "../common/checkpoint.h"
#include "plan.h"
#include "shards.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const Job *job;
    Plan plan;
    Ballast ballast;
    Balance balance;
    CheckpointConfig checkpoints;
    Shards shards;
    int n_steps;

    MPI_Comm expert_peers;  /* the replicas that share one set of experts */
    MPI_Comm expert_copies; /* the ranks that hold the same experts */
    MPI_Comm replica;
    int step;
    double variation; /* of this step's compute times */
    double flops;     /* of this step so far */
} Trainer;

static const Option options[] = {
    {"steps", OPTION_INT, offsetof(Trainer, n_steps), "10", "Training steps", .min = 1},
    {0},
};

static void compute(Trainer *trainer, double time_s)
{
    double start_s = balance_clock_s(&trainer->balance);
    sleep_for(time_s * trainer->variation);
    trainer->balance.elapsed_s += balance_clock_s(&trainer->balance) - start_s;
}

static int n_calls(const Plan *plan, PassCost cost)
{
    return plan->llm.tensor_calls == CALLS_PER_LAYER ? cost.n_exchanges : 1;
}

/* With sequence parallelism an allreduce becomes an allgather and a reduce-scatter, which move the same
 * bytes. */
static void run_layers(Trainer *trainer, Pass pass)
{
    const Plan *plan = &trainer->plan;
    PassCost cost = plan_pass_cost(plan, pass);
    double n_fused = (double)cost.n_exchanges / n_calls(plan, cost);
    /* Without it, the peers also gather the parts that they received: half an allreduce's traffic. */
    double n_gathers = pass.receives && plan->sequence_parallel == SEQUENCE_WHOLE ? 0.5 : 0;
    for (int call = 0; call < n_calls(plan, cost); call++) {
        compute(trainer, plan_time_s(plan, cost) / n_calls(plan, cost));
        ballast_collective(&trainer->ballast, BALLAST_ALLREDUCE,
                           (n_fused + (call == 0 ? n_gathers : 0)) * plan_tensor_bytes(plan),
                           plan->grid.tensor.comm);
        if (plan->n_expert_peers > 1)
            ballast_collective(&trainer->ballast, BALLAST_ALLTOALL, n_fused * plan_expert_bytes(plan),
                               trainer->expert_peers);
    }
    trainer->flops += cost.flops;
}

static void run_pipeline(Trainer *trainer)
{
    const Job *job = trainer->job;
    const Plan *plan = &trainer->plan;
    const Grid *grid = &plan->grid;
    int n_groups = balance_share(&trainer->balance, grid->data.index).count;
    Pipeline pipeline = {grid->pipeline.size, plan->n_chunks, n_groups * plan_group_size(plan)};
    /* Messages in one direction keep their order, so only the last is waited for. */
    MPI_Request sends[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    for (int i = 0; i < pipeline_n_passes(pipeline); i++) {
        Pass pass = pipeline_pass(pipeline, grid->pipeline.index, i);
        int direction = pass.is_backward ? -1 : 1;
        if (pass.receives)
            MPI_Recv(trainer->ballast.in, (int)plan_stage_bytes(plan), MPI_BYTE,
                     grid_neighbour(job, grid, -direction), pass.is_backward, job->comm, MPI_STATUS_IGNORE);
        run_layers(trainer, pass);
        if (!pass.sends)
            continue;
        MPI_Request *send = &sends[pass.is_backward];
        if (*send != MPI_REQUEST_NULL)
            MPI_Request_free(send);
        MPI_Isend(trainer->ballast.out, (int)plan_stage_bytes(plan), MPI_BYTE,
                  grid_neighbour(job, grid, direction), pass.is_backward, job->comm, send);
    }
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
    trainer->balance.n_done += n_groups;
}

static void exchange_among_replicas(const Trainer *trainer, BallastOperation operation, Parameters parameters)
{
    ballast_collective(&trainer->ballast, operation, parameters.dense * HALF_BYTES,
                       trainer->plan.grid.data.comm);
    if (parameters.expert > 0)
        ballast_collective(&trainer->ballast, operation, parameters.expert * HALF_BYTES,
                           trainer->expert_copies);
}

static void take_step(Trainer *trainer)
{
    const Job *job = trainer->job;
    const Plan *plan = &trainer->plan;
    Parameters parameters = plan_parameters(plan, plan->grid.pipeline.index);
    bool is_sharded = plan->data_parallel == OPTIMIZER_SHARDED;
    double start_s = job->rank == 0 ? MPI_Wtime() : 0;
    trainer->variation = device_variation(&plan->llm.device, job->rank, trainer->step);
    trainer->flops = 0;
    run_pipeline(trainer);
    exchange_among_replicas(trainer, is_sharded ? BALLAST_REDUCE_SCATTER : BALLAST_ALLREDUCE, parameters);
    /* In a real step this sums the gradient's norm. */
    MPI_Allreduce(MPI_IN_PLACE, &trainer->flops, 1, MPI_DOUBLE, MPI_SUM, job->comm);
    sleep_for(plan_optimizer_time_s(plan, parameters) * trainer->variation);
    if (is_sharded)
        exchange_among_replicas(trainer, BALLAST_ALLGATHER, parameters);
    if (job->rank == 0)
        job_print(job, "step=%d samples=%d tflops_per_gpu=%.6g", trainer->step, plan->batch,
                  trainer->flops / job->size / fmax(MPI_Wtime() - start_s, 1e-9) / 1e12);
}

/* A replica is as slow as its slowest rank. */
static void rebalance(Trainer *trainer)
{
    Balance *balance = &trainer->balance;
    if (is_due(trainer->step, balance->every))
        MPI_Allreduce(MPI_IN_PLACE, &balance->elapsed_s, 1, MPI_DOUBLE, MPI_MAX, trainer->replica);
    if (balance_after_step(balance, trainer->plan.grid.data.comm, trainer->step))
        job_print(trainer->job, "rebalanced the micro-batches");
}

static void open_groups(Trainer *trainer)
{
    const Plan *plan = &trainer->plan;
    const Axis *data = &plan->grid.data;
    trainer->expert_peers = trainer->expert_copies = trainer->replica = MPI_COMM_NULL;
    if (plan->n_expert_peers > 1) {
        MPI_Comm_split(data->comm, data->index / plan->n_expert_peers, 0, &trainer->expert_peers);
        MPI_Comm_split(data->comm, data->index % plan->n_expert_peers, 0, &trainer->expert_copies);
    }
    if (trainer->balance.every)
        MPI_Comm_split(trainer->job->comm, data->index, 0, &trainer->replica);
    trainer->balance.n_replicas = data->size;
    trainer->balance.n_items = plan->batch / plan->micro_batch / plan_group_size(plan);
    trainer->balance.n_idle_slots = plan->n_chunks > 1 ? 0 : plan->grid.pipeline.size - 1;
}

static void close_groups(Trainer *trainer)
{
    MPI_Comm *comms[] = {&trainer->expert_peers, &trainer->expert_copies, &trainer->replica};
    for (size_t i = 0; i < sizeof comms / sizeof *comms; i++)
        if (*comms[i] != MPI_COMM_NULL)
            MPI_Comm_free(comms[i]);
    balance_free(&trainer->balance);
}

static bool train(Trainer *trainer)
{
    const Plan *plan = &trainer->plan;
    const Grid *grid = &plan->grid;
    Checkpoint checkpoint = {trainer->job, &trainer->checkpoints, .is_quiet = true};
    snprintf(checkpoint.settings, sizeof checkpoint.settings,
             "train-llm, %.0f parameters, %d steps, batch %d x %d", llm_parameters(&plan->llm),
             trainer->n_steps, plan->batch, plan->sequence);
    job_print(trainer->job, "train-llm: %.4g billion parameters on %d tensor x %d data x %d pipeline ranks",
              llm_parameters(&plan->llm) / 1e9, grid->tensor.size, grid->data.size, grid->pipeline.size);
    open_groups(trainer);
    bool resumed = checkpoint_resume(&checkpoint, &trainer->step);
    if (trainer->step > 0) {
        shards_read(&checkpoint, &trainer->shards, trainer->step);
        job_print(trainer->job, "resumed from step %d", trainer->step);
    }
    while (resumed && trainer->step < checkpoint_last_step(&trainer->checkpoints, trainer->n_steps)) {
        trainer->step++;
        take_step(trainer);
        shards_after_step(&checkpoint, &trainer->shards, trainer->step, trainer->n_steps);
        checkpoint_after_step(&checkpoint, trainer->step, trainer->n_steps);
        rebalance(trainer);
    }
    close_groups(trainer);
    return resumed;
}

/* The same on all ranks, as the first stage has the most layers. */
static double largest_message_bytes(const Plan *plan)
{
    PassCost cost = plan_pass_cost(plan, (Pass){.is_backward = true});
    Parameters parameters = plan_parameters(plan, 0);
    double n_fused = (double)cost.n_exchanges / n_calls(plan, cost) + 0.5;
    double bytes = plan->grid.pipeline.size > 1 ? plan_stage_bytes(plan) : 0;
    if (plan->grid.tensor.size > 1 || plan->n_expert_peers > 1)
        bytes = n_fused * fmax(plan_tensor_bytes(plan), plan_expert_bytes(plan));
    return plan->grid.data.size > 1 ? fmax(bytes, fmax(parameters.dense, parameters.expert) * HALF_BYTES)
                                    : bytes;
}

static bool run(Job *job, char **arguments)
{
    Trainer trainer = {job, .plan.llm = {.preset = PRESET_GPT2, .tensor_calls = CALLS_FUSED}};
    Plan *plan = &trainer.plan;
    const OptionGroup groups[] = {
        {llm_options, &plan->llm},
        {plan_options, plan},
        {options, &trainer},
        {device_options, &plan->llm.device},
        {balance_options, &trainer.balance},
        {checkpoint_options, &trainer.checkpoints},
        {shards_options, &trainer.shards},
        {ballast_options, &trainer.ballast},
        {0},
    };
    if (!llm_parse(job, arguments, groups, true, &plan->llm))
        return false;
    if (trainer.balance.every && plan->n_expert_peers > 1)
        return job_refuse(job,
                          "--rebalance-every cannot part replicas that share experts (--expert-parallel)");
    if (!grid_split(job, &plan->grid))
        return false;
    bool trained = plan_check(job, plan) && ballast_map(job, &trainer.ballast, largest_message_bytes(plan)) &&
                   train(&trainer);
    ballast_unmap(&trainer.ballast);
    grid_free(&plan->grid);
    return trained;
}

int main(int argc, char **argv)
{
    return job_main("train-llm", argc, argv, run);
}
