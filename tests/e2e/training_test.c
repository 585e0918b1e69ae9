/* The workloads that train with real numbers. */
#include "tests/support/workloads.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#define ROUNDING 2e-5
#define SHORT " --steps 12 --hidden 16 --batch 50 "

TestSuite(training, .init = scratch_enter, .fini = scratch_leave);

Test(training, arithmetic_matches_finite_differences_and_plain_loops)
{
    Ran ran = RUN(OPENMPI_WORKLOAD("checks"));
    assert_status(ran, 0);
    cr_assert_lt(last_value(ran.out, "mlp_gradient="), 0.01, "%s", ran.out);
    cr_assert_lt(last_value(ran.out, "transformer_gradient="), 0.01, "%s", ran.out);
    cr_assert_eq(last_value(ran.out, "wrong_products="), 0);
    cr_assert_eq(last_value(ran.out, "wrong_decodings="), 0);
}

Test(training, the_default_run_reaches_85_percent_in_10_seconds)
{
    const char *output = workload_output("-n 16 -- train-mlp");
    assert_contains(output, "10000 test images");
    cr_assert_geq(last_value(output, "accuracy="), 0.85);
    cr_assert_float_eq(summary_number("run", "time_s"), 10, 0.3);
}

Test(training, open_mpi_prints_the_same_losses)
{
    assert_same_losses(workload_output("-n 3 -- train-mlp --steps 20"),
                       RUN_OPENMPI(3, OPENMPI_WORKLOAD("train-mlp"), "--steps=20", "--device-flops=0").out,
                       ROUNDING);
    assert_same_losses(
        workload_output("-n 4 -- train-transformer --steps 4 --tensor-parallel 2 --pipeline-parallel 2"),
        RUN_OPENMPI(4, OPENMPI_WORKLOAD("train-transformer"), "--steps=4", "--tensor-parallel=2",
                    "--pipeline-parallel=2", "--device-flops=0")
            .out,
        ROUNDING);
}

Test(training, exact_modes_match_the_serial_losses)
{
    const char *serial = workload_output("-n 1 -- train-mlp --layers 2 --optimizer sgd" SHORT);
    const char *modes[] = {
        "train-mlp",
        "train-mlp --mode overlap --guard redo",
        "train-mlp --mode sharded --guard skip",
        "train-mlp --mode local --local-steps 1",
        "train-mlp --mode top-k --top-k 1",
        "train-mlp --rebalance-every 2 --jitter 0.5",
        "train-ps --jitter 0.5",
        "train-ps --jitter 0.5 --mode stale --staleness 0",
        "train-ps --jitter 0.5 --mode coded --tolerate 2",
        "train-ps --jitter 0.5 --mode coded --tolerate 3",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        assert_same_losses(
            workload_output(g_strdup_printf("-n 7 -- %s --layers 2 --optimizer sgd" SHORT, modes[i])), serial,
            ROUNDING);
}

Test(training, every_split_of_the_transformer_matches_the_serial_losses)
{
    const char *serial = workload_output("-n 1 -- train-transformer --steps 5 --batch 12 --context 8");
    const int splits[][4] = {{3, 1, 1, 2}, {4, 4, 1, 3}, {4, 1, 4, 1}, {12, 2, 2, 2}, {16, 1, 4, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(splits); i++)
        assert_same_losses(
            workload_output(g_strdup_printf("-n %d -- train-transformer --steps 5 --batch 12 --context 8 "
                                            "--tensor-parallel %d --pipeline-parallel %d --micro-batch %d",
                                            splits[i][0], splits[i][1], splits[i][2], splits[i][3])),
            serial, ROUNDING);
}

Test(training, inexact_modes_still_learn)
{
    const char *modes[] = {"train-mlp --mode local", "train-mlp --mode top-k", "train-ps --mode backup",
                           "train-ps --mode stale", "train-ps --mode async"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        const char *output = workload_output(
            g_strdup_printf("-n 5 -- %s --steps 60 --hidden 16 --batch 100 --jitter 0.2", modes[i]));
        cr_assert_gt(last_value(output, "accuracy="), 0.6, "%s:\n%s", modes[i], output);
    }
}

static double time_with_straggler(const char *program)
{
    workload_output(g_strdup_printf(
        "-n 9 --fault 'straggler node=node3 slowdown=4' -- %s --steps 40 --hidden 16", program));
    /* The job itself ends later if the server has to wait for the straggler's last reply. */
    CsvTable *steps = result_table("run", "throughput.csv");
    return csv_table_number(steps, steps->n_rows - 1, "time_s");
}

Test(training, each_mitigation_has_the_pace_that_its_design_gives)
{
    double waiting_s = time_with_straggler("train-ps");
    cr_assert_float_eq(time_with_straggler("train-ps --mode backup") / waiting_s, 0.25, 0.03);
    cr_assert_float_eq(time_with_straggler("train-ps --mode coded") / waiting_s, 0.5, 0.03);
    cr_assert_float_eq(time_with_straggler("train-ps --mode async") / waiting_s, 8 / 7.25 / 4, 0.03);
    cr_assert_float_eq(time_with_straggler("train-ps --mode stale") / waiting_s, 37.0 / 40, 0.05);
    double balanced_s = time_with_straggler("train-mlp --rebalance-every 1");
    cr_assert_float_eq(balanced_s / time_with_straggler("train-mlp"), (1 + 39 * 9 / 8.25 / 4) / 40, 0.03);
}

Test(training, the_guard_redoes_a_corrupted_step)
{
    const char *healthy = workload_output("-n 4 -- train-mlp --guard redo" SHORT);
    const char *fault = "-n 4 --fault 'nan-data rank=2 call=allreduce nth=5 element=0' -- train-mlp" SHORT;
    const char *guarded = workload_output(g_strconcat(fault, "--guard redo", NULL));
    assert_contains(guarded, "redoing");
    assert_same_losses(guarded, healthy, 0);
    cr_assert(isfinite(last_value(workload_output(g_strconcat(fault, "--guard skip", NULL)), "loss=")));
    cr_assert(isnan(last_value(workload_output(fault), "loss=")));
}

/* The checkpoint's path is absolute, so that it outlasts a run. */
static char *with_checkpoints(const char *program, const char *more)
{
    return g_strdup_printf("-n 4 -- %s --checkpoint-every 4 --checkpoint '%s/saved' %s", program,
                           g_get_current_dir(), more);
}

Test(training, a_resumed_run_prints_the_same_bytes)
{
    const char *programs[] = {
        "train-mlp" SHORT,
        "train-mlp --mode sharded" SHORT,
        "train-mlp --mode local --local-steps 3" SHORT,
        "train-mlp --mode top-k" SHORT,
        "train-ps" SHORT,
        "train-transformer --steps 12 --context 4 --pipeline-parallel 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        const char *whole = workload_output(with_checkpoints(programs[i], ""));
        workload_output(with_checkpoints(programs[i], "--stop-after 10"));
        const char *resumed = workload_output(with_checkpoints(programs[i], ""));
        assert_contains(resumed, "resumed from step 8\n");
        cr_assert_str_eq(strstr(resumed, "step=9 "), strstr(whole, "step=9 "));
        cr_assert_not(g_file_test("saved", G_FILE_TEST_EXISTS));
    }
}

Test(training, a_torn_checkpoint_gives_way_to_the_one_before)
{
    const char *whole = workload_output(with_checkpoints("train-mlp" SHORT, ""));
    workload_output(with_checkpoints("train-mlp" SHORT, "--stop-after 10"));
    assert_status(run_workload(with_checkpoints("train-mlp" SHORT, "--seed 2")), 1);
    assert_contains(program_output("run", 0), "from a run with other options");
    cr_assert_eq(truncate("saved", 5000), 0);
    const char *resumed = workload_output(with_checkpoints("train-mlp" SHORT, ""));
    assert_contains(resumed, "torn");
    cr_assert_str_eq(strstr(resumed, "step=5 "), strstr(whole, "step=5 "));
}

/* Two-pixel images, of which the brighter pixel is the label. */
static void write_idx(const char *split, int n_images, int n_bytes_missing)
{
    char images[16 + 2 * 64] = {0, 0, 8, 3, 0, 0, 0, n_images, 0, 0, 0, 1, 0, 0, 0, 2};
    char labels[8 + 64] = {0, 0, 8, 1, 0, 0, 0, n_images};
    for (int i = 0; i < n_images; i++) {
        labels[8 + i] = i % 2;
        images[16 + 2 * i + i % 2] = 127;
    }
    cr_assert(g_file_set_contents(g_strconcat(split, "-images.idx3-ubyte", NULL), images,
                                  16 + 2 * n_images - n_bytes_missing, NULL));
    cr_assert(
        g_file_set_contents(g_strconcat(split, "-labels-idx1-ubyte", NULL), labels, 8 + n_images, NULL));
}

Test(training, any_folder_of_idx_files_serves)
{
    g_mkdir("my data", 0700);
    write_idx("my data/train", 64, 0);
    write_idx("my data/t10k", 10, 0);
    const char *command = "-n 2 -- train-mlp --data 'my data' --batch 16 --steps 30";
    cr_assert_eq(last_value(workload_output(command), "accuracy="), 1);
    write_idx("my data/train", 64, 1);
    assert_status(run_workload(command), 1);
    assert_contains(program_output("run", 0), "train-images.idx3-ubyte is cut short");
}

Test(training, bad_input_gets_one_message_and_status_2)
{
    const char *cases[][2] = {
        {"train-mlp --stpes 3", "unknown option --stpes"},
        {"train-mlp --steps 1.5", "--steps takes a whole number"},
        {"train-mlp --steps", "needs a value"},
        {"train-mlp --mode ring", "one of allreduce|"},
        {"train-mlp --batch 2", "without a sample"},
        {"train-mlp --data /nowhere", "no /nowhere/train-images"},
        {"train-ps --mode coded --tolerate 2", "more than the 2 workers"},
        {"train-transformer --tensor-parallel 2", "3 ranks do not divide"},
        {"train-transformer --text /nowhere", "cannot read /nowhere"},
        {"train-llm", "--batch 512 is no multiple of 3"},
        {"serve-classifier", "need 4 ranks"},
        {"serve-llm --deadline 2", "with a unit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_status(run_workload(g_strconcat("-n 3 -- ", cases[i][0], NULL)), 1);
        const char *output = program_output("run", ALL_RANKS);
        assert_contains(output, cases[i][1]);
        cr_assert_str_eq(strchr(output, '\n'), "\n", "%s", output);
    }
    assert_status(RUN_OPENMPI(2, OPENMPI_WORKLOAD("train-mlp"), "--steps=0"), 2);
}
