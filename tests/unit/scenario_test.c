#include "sim/scenario/scenario.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(scenario, .init = scratch_enter, .fini = scratch_leave);

#define WORDS(...) ((GStrv)(const char *[]){__VA_ARGS__, NULL})

static Scenario *resolve(ScenarioRequest request)
{
    GError *error = NULL;
    Scenario *scenario = scenario_new(&request, &error);
    cr_assert(scenario, "%s", error ? error->message : "");
    return scenario;
}

Test(scenario, the_command_line_overrides_the_file_and_the_result_loads_to_itself)
{
    write_file("sub/train", "");
    write_file("sub/run.yaml", "\xEF\xBB\xBFprogram: [./train, 'a b', null, '']\r\nranks: 4\r\n"
                               "metrics: {loss: 'loss ([0-9.]+)'}\r\n"
                               "faults:\r\n  - {kind: node-crash, node: node1, at: 1s}\r\n");
    Scenario *scenario = resolve((ScenarioRequest){
        "sub/run.yaml", .ranks = "8", .faults = WORDS("latency-spike add=2ms for=0.1s"),
        .settings = WORDS("faults.0.at=3s", "recovery.policy=restart", "step_pattern=[a-z]+ ([0-9]+)")});
    cr_assert(g_str_has_suffix(scenario->program[0], "/sub/train") &&
              g_str_has_suffix(scenario->directory, "/sub"));
    cr_assert_eq(g_strv_length(scenario->program), 4);
    cr_assert_eq(scenario->ranks, 8);
    cr_assert_eq(scenario->runtime.compute, COMPUTE_MEASURED);
    cr_assert_eq(scenario->recovery.policy, POLICY_RESTART);
    cr_assert_eq(((FaultSpec *)scenario->faults->pdata[0])->at_s, 3);
    cr_assert_eq(((FaultSpec *)scenario->faults->pdata[1])->for_s, 0.1);

    char *saved = scenario_to_yaml(scenario, NULL);
    write_file("saved.yaml", saved);
    cr_assert_str_eq(scenario_to_yaml(scenario_load("saved.yaml", NULL), NULL), saved);
}

Test(scenario, a_platform_file_gives_defaults_and_wins_only_on_the_command_line)
{
    write_file("train", "");
    write_file(
        "mine.yaml",
        "platform: {tree: '2;4,4;1,4;1,1', ranks_per_node: 2}\ntransport: {stack: nccl, retry_cnt: 3}\n");
    write_file(
        "run.yaml",
        "program: ./train\nplatform: {preset: mine.yaml, ranks_per_node: 4}\ntransport: {retry_cnt: 5}\n");
    Scenario *scenario = resolve((ScenarioRequest){"run.yaml"});
    cr_assert_str_eq(scenario->platform.tree, "2;4,4;1,4;1,1");
    cr_assert_eq(scenario->platform.ranks_per_node, 4);
    cr_assert(scenario->transport.stack == STACK_NCCL && scenario->transport.retry_cnt == 5);
    cr_assert_eq(resolve((ScenarioRequest){"run.yaml", "mine.yaml"})->platform.ranks_per_node, 2);
    cr_assert(g_str_has_suffix(scenario_load_platform("train", NULL, NULL)->platform.file, "/train"));
}

Test(scenario, a_profile_is_not_replayed_for_other_arguments)
{
    write_file("train", "");
    write_file("old.profile", "");
    write_file("run.yaml", "program: [./train, 64]\nprofile: old.profile\n");
    cr_assert_not_null(resolve((ScenarioRequest){"run.yaml", .seed = "2"})->runtime.profile);
    cr_assert_null(
        resolve((ScenarioRequest){"run.yaml", .settings = WORDS("program.1=512")})->runtime.profile);
}

Test(scenario, mistakes_are_placed_and_explained)
{
    const struct {
        const char *text, *place, *advice;
    } cases[] = {
        {"rnaks: 4", "run.yaml:2:1: ", "did you mean 'ranks'?"},
        {"recovery:\n  restart_delay: 30", "run.yaml:3:18: ", "did you mean '30s'?"},
        {"faults:\n  - {kind: link-dwon}", "run.yaml:3:12: ", "did you mean 'link-down'?"},
        {"faults:\n  - kind: link-down\n    link: leaf0:spnie1", "run.yaml:4:11: ", "spine1"},
        {"faults:\n  - {kind: node-crash, node: node1, att: 1s}", "run.yaml:3:37: ", "did you mean 'at'?"},
        {"faults:\n  kind: node-crash", "run.yaml:3:3: ", "takes a list"},
        {"collectives: {allreduce: rign}", "run.yaml:2:26: ", "'ring'?"},
        {"platform: {tree: '2;4'}", "run.yaml:2:18: ", "tree"},
        {"metrics: {loss: 'loss'}", "run.yaml:2:17: ", "parentheses"},
        {"seed: 1\nseed: 2", "run.yaml:3:1: ", "twice"},
        {"seed:", "run.yaml:2:6: ", "no value"},
        {"seed: 1\n---\nranks: 2", "run.yaml:4:1: ", "second document"},
        {"recovery:\n\tpolicy: none", "run.yaml:3:1: ", "not tabs"},
        {"seed: [[[[[[[[[[[[[[[[[[[[", "run.yaml:2:", "nested"},
    };
    write_file("train", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("run.yaml", g_strconcat("program: ./train\n", cases[i].text, "\n", NULL));
        GError *error = NULL;
        cr_assert_null(scenario_new(&(ScenarioRequest){"run.yaml"}, &error), "%s", cases[i].text);
        assert_contains(error->message, cases[i].place);
        assert_contains(error->message, cases[i].advice);
    }
}
