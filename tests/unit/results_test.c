#include "sim/job/results.h"
#include "sim/job/summary.h"
#include "sim/job/verdict.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

TestSuite(results, .init = scratch_enter, .fini = scratch_leave);

/* Each of `lines` is a rank's digit and then what it prints. `figure` is set to 1. */
static void replay(const char *folder, const char *twin, const char *figure, const char *const *lines)
{
    write_file("run.yaml", "metrics: {error: 'error is ([0-9.]+)'}");
    Scenario *scenario = scenario_load("run.yaml", NULL);
    g_mkdir(folder, 0777);
    Results *results = results_new(folder, scenario, NULL);
    results_begin_attempt(results);
    results_take(results, &(Record){RECORD_START});
    for (int i = 0; lines[i]; i++)
        results_take(results, &(Record){RECORD_LINE, lines[i][0] - '0', i, .text = lines[i] + 1});
    results_take(results, &(Record){RECORD_FIGURE, .values = {1}, .name = figure});
    results_take(results, &(Record){RECORD_END, ENDING_FINISHED, 10});
    json_t *summary = results_finish(results, NULL);
    cr_assert(verdict_add(summary, scenario, twin, NULL) && summary_write(folder, summary, NULL));
}

#define REPLAY(folder, twin, figure, ...) \
    replay(folder, twin, figure, (const char *const[]){__VA_ARGS__, NULL})

Test(results, only_whole_numbers_after_a_name_are_metrics)
{
    REPLAY("out", NULL, "other",
           "0step=3 lr=1e-3, top1 = 85% (norm=-inf) wait=3ms ip=10.0.0.1 comma=0,5 \xff mode=info",
           "0the error is 0.25.");
    cr_assert_str_eq(json_dumps(summary_value("out", "metrics"), 0),
                     "{\"error\": 0.25, \"lr\": 0.001, \"norm\": \"-inf\", \"top1\": 85}");
}

Test(results, a_pair_counts_where_the_pattern_of_its_name_finds_nothing)
{
    REPLAY("out", NULL, "other", "0error is 2, error=9", "0error=3");
    CsvTable *convergence = result_table("out", "convergence.csv");
    cr_assert(convergence->n_rows == 2 && find_row(convergence, "value", "2") == 0);
    cr_assert_eq(summary_number("out", "metrics.error"), 3);
}

Test(results, the_order_in_which_ranks_print_does_not_change_the_verdict)
{
    REPLAY("twin", NULL, "other", "0step=1 loss=5", "1step=1 loss=6", "0step=2 loss=3", "1step=2 loss=4");
    REPLAY("masked", "twin", "corrupted", "0step=1 loss=5", "1step=2 loss=4", "0step=2 loss=3",
           "2step=1 loss=9");
    cr_assert_eq(summary_number("masked", "metrics.loss"), 3);
    cr_assert_str_neq(summary_text("masked", "verdict"), "wrong-result");
    REPLAY("wrong", "twin", "corrupted", "0step=2 loss=3.5");
    cr_assert_str_eq(summary_text("wrong", "verdict"), "wrong-result");
    REPLAY("diverged", "twin", "corrupted", "1step=2 loss=-nan", "0step=2 loss=3");
    cr_assert_str_eq(summary_text("diverged", "verdict"), "diverged");
}

Test(results, skipped_payloads_leave_only_timings)
{
    REPLAY("out", NULL, "payload_skipped", "0offered_requests=10", "0loss=1 p99_s=2 served_in_time=3",
           "0served_in_time=4");
    cr_assert_null(summary_value("out", "metrics.loss"));
    cr_assert_eq(summary_number("out", "metrics.p99_s"), 2);
    cr_assert_eq(summary_number("out", "availability"), 0.7);
    CsvTable *convergence = result_table("out", "convergence.csv");
    cr_assert(convergence->n_rows == 4 && find_row(convergence, "metric", "loss") < 0);
}
