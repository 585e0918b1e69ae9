#include "tests/support/workloads.h"

#include <criterion/criterion.h>

/* Messages and memory traffic cost next to nothing, so that times follow from operation counts. */
#define ARITHMETIC_ONLY                                                                        \
    " --set payload=timing-only --set transport.stack=ideal -- train-llm --device-flops 1e11 " \
    "--activation-rate "                                                                       \
    "1e30 --memory-rate 1e30 --hidden 1024 --heads 16 --layers 16 --sequence 512 --vocabulary 1 "

TestSuite(train_llm, .init = scratch_enter, .fini = scratch_leave);

static double time_s(const char *arguments)
{
    workload_output(arguments);
    return summary_number("run", "time_s");
}

Test(train_llm, a_step_takes_the_published_operation_count_plus_the_bubble)
{
    const int layouts[][4] = {{1, 1, 1, 1},  {8, 2, 1, 1}, {4, 1, 4, 1},
                              {16, 2, 4, 2}, {8, 1, 4, 4}, {16, 1, 16, 1}};
    const int batch = 16;
    double flops = 96.0 * batch * 512 * 16 * 1024 * 1024 * (1 + 512 / (6.0 * 1024));
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        int n_ranks = layouts[i][0], tensor = layouts[i][1], n_stages = layouts[i][2],
            n_chunks = layouts[i][3];
        double n_micro_batches = (double)batch * tensor * n_stages / n_ranks;
        double expected_s = flops / 1e11 / n_ranks * (1 + (n_stages - 1) / n_micro_batches / n_chunks);
        double taken_s =
            time_s(g_strdup_printf("-n %d" ARITHMETIC_ONLY "--steps 1 --recompute full --batch %d "
                                   "--tensor-parallel %d --pipeline-parallel %d --interleave %d",
                                   n_ranks, batch, tensor, n_stages, n_chunks));
        cr_assert_float_eq(taken_s / expected_s, 1, 0.01, "layout %zu: %g s, not %g s", i, taken_s,
                           expected_s);
    }
}

Test(train_llm, presets_have_their_published_sizes)
{
    const struct {
        const char *name;
        double billions;
    } models[] = {{"gpt2", 0.124},      {"gpt2-xl", 1.558},    {"gpt-40b", 39.1},   {"gpt-175b", 175},
                  {"gpt-530b", 529.6},  {"gpt-1t", 1008},      {"llama3-8b", 8.03}, {"llama3-70b", 70.6},
                  {"llama3-405b", 405}, {"mixtral-8x7b", 46.7}};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        const char *output = workload_output(g_strdup_printf(
            "-n 1 -- train-llm --model %s --steps 1 --batch 1 --tensor-parallel 1 --pipeline-parallel 1 "
            "--interleave 1 --expert-parallel 1",
            models[i].name));
        cr_assert_float_eq(last_value(output, "train-llm: ") / models[i].billions, 1, 0.005, "%s", output);
    }
}

Test(train_llm, large_real_payloads_are_refused)
{
    assert_status(run_workload("-n 32 -- train-llm --model mixtral-8x7b"), 1);
    assert_contains(program_output("run", 0), "payload=timing-only");
    workload_output("-n 32 --set payload=timing-only -- train-llm --model mixtral-8x7b --steps 1 --batch 16");
}

Test(train_llm, rebalancing_shares_out_a_straggler)
{
    const char *command =
        "-n 8 --fault 'straggler node=node1 slowdown=2'" ARITHMETIC_ONLY "--batch 56 --pipeline-parallel 2";
    /* 14 micro-batches at half speed become 8, and the other replicas take 16; a pipeline adds about one
     * more. */
    double ratio = time_s(g_strconcat(command, " --rebalance-every 1", NULL)) / time_s(command);
    cr_assert_float_eq(ratio, 0.1 + 0.9 * 17 / 29, 0.02, "%g", ratio);
}

Test(train_llm, a_restart_resumes_from_the_checkpoint)
{
    const char *output = workload_output(
        "-n 4 --set recovery.policy=restart --fault 'node-crash node=node2 at=37s'" ARITHMETIC_ONLY
        "--batch 4 --steps 8 --checkpoint-every 2 --checkpoint-size 1MB");
    assert_contains(output, "resumed from step 4\nstep=5 ");
}

Test(train_llm, it_runs_under_open_mpi)
{
    Ran ran = RUN_OPENMPI(4, OPENMPI_WORKLOAD("train-llm"), "--layers=4", "--hidden=96", "--sequence=16",
                          "--batch=8", "--vocabulary=99", "--pipeline-parallel=2", "--interleave=2",
                          "--experts=2", "--expert-parallel=2", "--data-parallel=sharded", "--steps=2");
    assert_status(ran, 0);
    assert_contains(ran.out, "step=2 samples=8");
}
