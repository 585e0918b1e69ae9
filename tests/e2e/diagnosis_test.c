#include "sim/diagnosis/diagnosis.h"
#include "sim/job/summary.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

TestSuite(diagnosis, .init = scratch_enter, .fini = scratch_leave);

#define CLUSTER                                                                                      \
    "ranks: 16\npayload: timing-only\nplatform: {tree: '2;4,5;1,4;1,1'}\ntransport: {stack: nccl}\n" \
    "collectives: {selector: nccl}\n"
#define JOB CLUSTER "program: [train-llm, --steps=30, --jitter=0.03, --batch=32]\n"

static void run_job(const char *scenario, const char *option, const char *value)
{
    write_file("job.yaml", scenario);
    Ran ran = RUN_FAULTLINE("run", "job.yaml", "--no-baseline", "--out", "run", option, value);
    cr_assert_leq(ran.status, 1, "%s", ran.err);
}

static json_t *suspects_of_copy(void)
{
    g_mkdir("copy", 0777);
    cr_assert(diagnosis_copy_evidence("run", "copy", NULL));
    Ran ran = RUN_FAULTLINE("diagnose", "copy", "--json");
    assert_status(ran, 0);
    return json_object_get(json_loads(ran.out, 0, NULL), "suspects");
}

static void assert_only_suspect(const char *target, const char *kind)
{
    json_t *suspects = suspects_of_copy(), *first = json_array_get(suspects, 0);
    cr_assert(json_array_size(suspects) == 1 && g_str_equal(summary_string(first, "target"), target) &&
                  g_str_equal(summary_string(first, "kind"), kind),
              "wanted %s %s, got %s", kind, target, json_dumps(suspects, 0));
}

Test(diagnosis, names_each_kind_of_fault_as_faults_csv_does)
{
    static const char *const cases[][2] = {
        {"straggler node=node5 slowdown=1.15", "straggler"},
        {"link-degrade link=node5:leaf1 width=1x", "link-degrade"},
        {"link-flap link=leaf0:spine0 down=10ms up=300ms for=1s", "link-flap"},
        {"bit-errors link=node5:leaf1 ber=1e-8", "bit-errors"},
        {"congestion link=leaf0:spine0", "congestion"},
        {"congestion node=node5", "congestion"},
        {"slow-receiver node=node5 share=0.2", "slow-receiver"},
        {"switch-failure switch=spine0", "switch-failure"},
        {"node-crash node=node5", "node-crash"},
        {"rank-freeze rank=5", "rank-freeze"},
        {"skip-collective rank=5", "mismatched-collective"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        run_job(JOB, "--fault", g_strconcat(cases[i][0], " at=0.5s", NULL));
        assert_only_suspect(csv_table_text(result_table("run", "faults.csv"), 0, "target"), cases[i][1]);
        cr_assert_float_eq(summary_figure(json_array_get(suspects_of_copy(), 0), "start_s"), 0.5, 0.1, "%s",
                           cases[i][0]);
    }
}

Test(diagnosis, a_healthy_pipeline_has_no_suspect_and_its_slow_rank_is_one)
{
    static const char pipeline[] = CLUSTER "program: [train-llm, --steps=20, --jitter=0.03, --batch=16, "
                                           "--pipeline-parallel=2, --tensor-parallel=2]\n";
    run_job(pipeline, "--set", "platform.ranks_per_node=2");
    assert_contains(RUN_FAULTLINE("diagnose", "run").out, "Nothing found");
    run_job(g_strconcat(pipeline, "faults: [{kind: straggler, rank: 3, slowdown: 1.2}]\n", NULL), "--set",
            "platform.ranks_per_node=2");
    assert_only_suspect("rank3", "straggler");
}

Test(diagnosis, the_copy_does_not_say_where_packets_were_lost)
{
    run_job(JOB, "--fault", "link-down link=node5:leaf1 at=0.1s");
    assert_only_suspect("node5:leaf1", "link-down");
    assert_contains(read_file("copy/recovery.csv"), "retry exceeded");
    cr_assert_null(strstr(read_file("copy/recovery.csv"), "leaf1"));
}

Test(diagnosis, a_value_that_turns_nan_on_one_rank_points_at_it)
{
    run_job(JOB, "--seed", "1");
    write_file("run/stdout.log",
               "[1.0 rank 0] loss=2\n[1.0 rank 1] loss=2\n[2.0 rank 1] loss=-nan\n[2.0 rank 0] loss=1.9\n");
    assert_only_suspect("rank1", "silent-corruption");
}

Test(diagnosis, timings_add_up_to_the_ranks_own_times_and_stay_small)
{
    run_job("ranks: 4\npayload: timing-only\nprogram: [train-llm, --steps=2000, --batch=4]\n", "--seed", "1");
    CsvTable *timings = result_table("run", "timings.csv");
    double outside_s = 0, window_s = 0;
    for (int row = 2; row < timings->n_rows; row += 4) {
        outside_s += csv_table_number(timings, row, "outside_s");
        window_s += csv_table_number(timings, row, "window_s");
    }
    cr_assert_float_eq(outside_s / csv_table_number(result_table("run", "ranks.csv"), 2, "compute_s"), 1,
                       1e-5);
    cr_assert_float_eq(window_s / summary_number("run", "time_s"), 1, 1e-5);
    cr_assert_lt(timings->n_rows, 4 * 900);
}

Test(diagnosis, full_timings_list_each_call)
{
    run_job(JOB, "--set", "timings=full");
    cr_assert_eq(count_rows(result_table("run", "call_trace.csv"), "call", "MPI_Allreduce") % 16, 0);
    cr_assert_geq(count_rows(result_table("run", "call_trace.csv"), "call", "MPI_Allreduce"), 2 * 30 * 16);
}

Test(diagnosis, bad_input_is_explained)
{
    assert_status(RUN_FAULTLINE("diagnose", "nowhere"), 2);
    assert_contains(RUN_FAULTLINE("diagnose", ".").err, "holds no call timings");
    write_file("timings.csv", "time_s;attempt\n1;1\n");
    assert_contains(RUN_FAULTLINE("diagnose", ".").err, "timings.csv:1");
}

Test(diagnosis, the_benchmark_scores_a_command_on_a_copy_without_the_truth)
{
    write_file("always.sh", "ls \"$1\" > seen\necho '{\"suspects\": [{\"target\": \"nobody\"}]}'\n");
    assert_status(RUN_FAULTLINE("score", "--runs", "10", "--seed", "7", "-j", "1", "--detector",
                                "sh always.sh", "--out", "scores"),
                  0);
    cr_assert_str_eq(read_file("seen"), "ports.csv\nrecovery.csv\nstdout.log\ntimings.csv\n");
    CsvTable *scores = result_table("scores", "scores.csv");
    int yours = find_row(scores, "detector", "yours"), ours = find_row(scores, "detector", "diagnose");
    cr_assert_eq(csv_table_number(scores, yours, "false_alarms"), 1);
    cr_assert_float_eq(csv_table_number(scores, yours, "precision"), 0.7, 1e-9);
    cr_assert_eq(csv_table_number(scores, yours, "first_right"), 0);
    cr_assert_eq(csv_table_number(scores, ours, "false_alarms"), 0);
    cr_assert_eq(csv_table_number(scores, ours, "first_right"), 1);
    assert_contains(RUN_FAULTLINE("score", "--runs", "1", "--detector", "true", "--out", "other").err,
                    "must print JSON");
}
