#include "sim/teaching/mystery.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(labs, .init = scratch_enter, .fini = scratch_leave);

/* Runs the commands that docs/labs.md shows for a lab, in their order. */
static void work_through(int lab)
{
    char *pattern = g_strdup_printf("^faultline (\\w+) (docs/labs/%d-.*)$", lab);
    GMatchInfo *match;
    cr_assert(g_regex_match(g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL),
                            read_file(SOURCE_DIR "/docs/labs.md"), 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        GStrv argv;
        cr_assert(g_shell_parse_argv(
            g_strjoin(" ", "faultline", g_match_info_fetch(match, 1), g_match_info_fetch(match, 2), NULL),
            NULL, &argv, NULL));
        argv[0] = FAULTLINE;
        argv[2] = g_build_filename(SOURCE_DIR, argv[2], NULL);
        assert_status(run_argv((const char *const *)argv), 0);
    }
}

/* The page must state the value, to the digits of `format`. */
#define ASSERT_STATED(format, ...) \
    assert_contains(read_file(SOURCE_DIR "/docs/labs.md"), g_strdup_printf(format, __VA_ARGS__))

static double swept(int lab, const char *file, int row, const char *column)
{
    return csv_table_number(result_table(g_strdup_printf("results/runs/lab%d", lab), file), row, column);
}

static double of_run(int lab, int row, const char *column)
{
    return swept(lab, "runs.csv", row, column);
}

Test(labs, a_dead_uplink_costs_one_timeout)
{
    work_through(1);
    const char *out = "results/runs/lab1";
    double lost_s = summary_number(out, "time_s") - summary_number(out, "baseline_time_s");
    cr_assert_float_eq(lost_s, 4.096e-6 * (1 << 18), 1e-3);
    cr_assert_eq(summary_number(out, "metrics.loss"), summary_number(out, "baseline_metrics.loss"));
    ASSERT_STATED("It loses %.2f s", lost_s);
}

Test(labs, the_retry_budget_ends_with_the_seventh_retry)
{
    work_through(2);
    CsvTable *runs = result_table("results/runs/lab2", "runs.csv");
    const char *const verdicts[] = {"recovered", "aborted", "aborted", "recovered", "recovered", "aborted"};
    for (int row = 0; row < 6; row++)
        cr_assert_str_eq(csv_table_text(runs, row, "verdict"), verdicts[row]);
}

Test(labs, a_narrow_link_slows_the_whole_ring)
{
    work_through(3);
    ASSERT_STATED("takes %.2f times as long", of_run(3, 0, "slowdown"));
    ASSERT_STATED("only %.2f times", of_run(3, 1, "slowdown"));
}

Test(labs, everyone_waits_for_one_straggler)
{
    work_through(4);
    cr_assert_float_eq(of_run(4, 0, "slowdown"), 2, 0.01);
    ASSERT_STATED("the slowdown falls to %.2f", of_run(4, 1, "slowdown"));
}

Test(labs, only_the_top_bit_of_the_exponent_matters)
{
    work_through(5);
    for (int row = 0; row < 5; row++)
        ASSERT_STATED("| %.0f | `%s` | %.3f |", of_run(5, row, "faults.0.bit"),
                      csv_table_text(result_table("results/runs/lab5", "runs.csv"), row, "verdict"),
                      of_run(5, row, "accuracy"));
}

Test(labs, the_best_checkpoint_interval_is_near_youngs)
{
    work_through(6);
    double times_s[3];
    for (int row = 0; row < 3; row++)
        times_s[row] = swept(6, "summary.csv", row, "time_s_mean");
    cr_assert_lt(times_s[1], fmin(times_s[0], times_s[2]));
    ASSERT_STATED("%.0f s, %.0f s and %.0f s", times_s[0], times_s[1], times_s[2]);
}

Test(labs, shrinking_wins_a_short_job_and_restarting_a_long_one)
{
    work_through(7);
    cr_assert(of_run(7, 0, "time_s") < of_run(7, 1, "time_s") &&
              of_run(7, 2, "time_s") > of_run(7, 3, "time_s"));
    for (int row = 0; row < 4; row += 2)
        ASSERT_STATED("%.1f s against %.1f s", of_run(7, row, "time_s"), of_run(7, row + 1, "time_s"));
}

Test(labs, one_slow_replica_moves_the_tail_and_not_the_median)
{
    work_through(8);
    const char *const keys[] = {"metrics.overall_p50_s", "metrics.overall_p99_s"};
    for (int i = 0; i < 2; i++)
        ASSERT_STATED("from %.2f ms to %.2f ms",
                      1e3 * summary_number("results/runs/lab8", g_strconcat("baseline_", keys[i], NULL)),
                      1e3 * summary_number("results/runs/lab8", keys[i]));
}

static int seed_hiding(const char *kind)
{
    int seed = 1;
    while (!g_str_equal(mystery_of(seed).kind, kind))
        seed++;
    return seed;
}

Test(labs, every_mystery_hides_its_truth_yet_can_be_solved_from_what_is_left)
{
    for (GStrv kind = mystery_kinds(); *kind; kind++) {
        int seed = seed_hiding(*kind);
        Mystery mystery = mystery_of(seed);
        assert_status(RUN_FAULTLINE("mystery", "--seed", g_strdup_printf("%d", seed), "--out", "case"), 0);
        cr_assert_str_empty(RUN("grep", "-rl", *kind, "case").out);
        cr_assert_str_empty(RUN("grep", "-rlw", mystery.target, "case", "--exclude=ports.csv",
                                "--exclude=ranks.csv", "--exclude=timings.csv", "--exclude=report.html")
                                .out);
        assert_contains(RUN_FAULTLINE("diagnose", "case").out,
                        g_strdup_printf("1. %s: %s", mystery.target, *kind));
        assert_status(
            RUN_FAULTLINE("mystery", "case", "--answer", g_strjoin(" ", *kind, mystery.target, NULL)), 0);
        Ran wrong = RUN_FAULTLINE("mystery", "case", "--answer", g_strjoin(" ", *kind, "node99", NULL));
        assert_status(wrong, 1);
        cr_assert_str_eq(wrong.out, "The kind is right, but not the target.\n");
    }
}
