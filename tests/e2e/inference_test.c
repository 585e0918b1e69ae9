#include "tests/support/workloads.h"

#include <criterion/criterion.h>

#define CLASSIFIER " -- serve-classifier --training-steps 10 --test-samples 200 "
#define LLM " --set payload=timing-only --set transport.stack=ideal -- serve-llm --tensor-calls fused "

TestSuite(inference, .init = scratch_enter, .fini = scratch_leave);

Test(inference, the_pipeline_predicts_as_the_trainer_does)
{
    const char *served = workload_output("-n 7" CLASSIFIER "--duration 500ms");
    cr_assert_eq(summary_number("run", "availability"), 1);
    const char *trained =
        workload_output(g_strdup_printf("-n 1 -- train-mlp --steps 10 --layers 2 --test-samples %.0f",
                                        last_value(served, "offered_requests=")));
    cr_assert_leq(last_value(served, "offered_requests="), 200);
    cr_assert_eq(last_value(served, "overall_accuracy="), last_value(trained, "accuracy="));
}

/* One server with a fixed service time D at load 0.6 is an M/D/1 queue. By Erlang's formula a wait is below t
 * with probability 0.4 exp(0.6 t / D) up to D, which gives a median of ln(1.25) / 0.6 D. */
Test(inference, latency_follows_queueing_theory)
{
    const char *output =
        workload_output("-n 2" CLASSIFIER "--stages 1 --device-flops 1.57e6 --rate 60 --duration 200s "
                        "--deadline 1s --poll 200us --window 50s");
    cr_assert_float_eq(last_value(output, "overall_p50_s="), 0.01 * 1.372, 0.0006, "%s", output);
}

Test(inference, failover_hides_a_cut_off_replica)
{
    const char *command =
        "-n 10 --fault 'link-down link=node2:leaf0 at=500ms for=1s'" CLASSIFIER "--duration 3s --rate 300";
    const char *output = workload_output(command);
    assert_contains(output, "replica 0 is silent");
    assert_contains(output, "replica 0 is back");
    cr_assert_eq(summary_number("run", "availability"), 1);
    workload_output(g_strconcat(command, " --failover 0s", NULL));
    cr_assert_lt(summary_number("run", "availability"), 1);
}

Test(inference, requests_go_on_arriving_during_a_restart)
{
    /* The service is away for the restart delay and the 0.2 s in which the node's link comes back. */
    workload_output(
        "-n 4 --set recovery.policy=restart --set recovery.restart_delay=2s --set recovery.detect_delay=0s "
        "--fault 'node-crash node=node2 at=1s'" CLASSIFIER "--duration 5s");
    cr_assert_float_eq(summary_number("run", "availability"), 1 - 2.2 / 5, 0.04);
}

Test(inference, a_lone_request_takes_a_prefill_and_a_read_of_the_weights_for_each_token)
{
    const char *output =
        workload_output("-n 3" LLM "--rate 0.05 --duration 2000s --window 500s --device-flops 2e14 "
                        "--memory-rate 2e12 --output-tokens 20");
    double prefill_s = 2 * 7e9 * 512 / 2e14 / 2, token_s = 2 * 7.5e9 / 2e12 / 2;
    /* Every layer sends the prompt's activations twice over an HDR link. */
    prefill_s += 64.0 * 512 * 4096 * 2 / 25e9;
    cr_assert_float_eq(last_value(output, "overall_ttft_s=") / prefill_s, 1, 0.2, "%s", output);
    cr_assert_float_eq(last_value(output, "overall_p50_s=") / (prefill_s + 19 * token_s), 1, 0.15, "%s",
                       output);
}

Test(inference, batching_carries_a_load_that_single_requests_cannot)
{
    workload_output("-n 5" LLM "--rate 20");
    cr_assert_eq(summary_number("run", "availability"), 1);
    workload_output("-n 5" LLM "--rate 20 --max-batch 1");
    cr_assert_lt(summary_number("run", "availability"), 0.5);
}
