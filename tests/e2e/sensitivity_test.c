#include "sim/study/sensitivity/flips.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(sensitivity, .init = scratch_enter, .fini = scratch_leave);

static const char struck[] = TEST_PROGRAM("struck");

static int find_share(const CsvTable *shares, const char *group, const char *outcome)
{
    for (int row = 0; row < shares->n_rows; row++)
        if (g_str_has_prefix(csv_table_text(shares, row, "group"), group) &&
            g_str_equal(csv_table_text(shares, row, "outcome"), outcome))
            return row;
    cr_assert_fail("no share of %s in %s", outcome, group);
    return -1;
}

Test(sensitivity, ranks_and_calls_that_are_alike_share_a_class)
{
    assert_status(RUN_FAULTLINE("run", "-n", "6", "--set", "list_calls=true", "--out", "out", "--", struck,
                                "spread", "5"),
                  0);
    GPtrArray *classes = points_read("out/calls.csv", 6, struck, NULL);
    /* A bcast has five arguments and one buffer on each rank; a gather has a second buffer at its root. */
    cr_assert_eq(flips_count_points(classes), 5 * (6 * 12 + 1));
    cr_assert_eq(classes->len, 13 + 12);
    for (guint i = 0; i < classes->len; i++) {
        const PointClass *class = classes->pdata[i];
        cr_assert_eq(class->invocations->len, class->like_rank == 0 ? 5 : 25);
    }
    GArray *flips = flips_draw_by_class(classes, 200, gsl_rng_alloc(gsl_rng_taus2));
    double weight = 0;
    for (guint i = 0; i < flips->len; i++)
        weight += g_array_index(flips, Flip, i).weight;
    cr_assert_eq(flips->len, 200);
    cr_assert_float_eq(weight, flips_count_points(classes), 1e-9);
}

Test(sensitivity, every_bit_of_a_count_has_the_outcome_that_its_buffer_dictates)
{
    /* One rank sums 8 floats in buffers of 12. Bits 0 to 2 stay inside, bit 3 leaves nothing to sum, bits 4
     * to 30 overrun, and bit 31 makes the count negative. */
    Ran ran = RUN_FAULTLINE("sensitivity", "-n", "1", "--runs", "32", "--arguments", "count", "-j", "1",
                            "--set", "compute=declared", "--out", "out", "--", struck, "sum", "3");
    assert_status(ran, 0);
    CsvTable *shares = result_table("out", "shares.csv");
    int row = find_share(shares, "allreduce < ", "crashed");
    cr_assert_float_eq(csv_table_number(shares, row, "share"), 27 / 32.0, 1e-9);
    /* Wilson's interval for 27 of 32. */
    cr_assert_float_eq(csv_table_number(shares, row, "share_low"), 0.6825, 1e-3);
    cr_assert_float_eq(csv_table_number(shares, row, "share_high"), 0.9314, 1e-3);
    cr_assert_eq(csv_table_number(shares, find_share(shares, "count 31", "mpi-error"), "share"), 1);
}

Test(sensitivity, a_scenario_with_faults_or_an_unknown_argument_is_refused)
{
    assert_status(RUN_FAULTLINE("sensitivity", "--fault", "rank-crash rank=0", "--out", "out", "--", struck),
                  2);
    Ran ran = RUN_FAULTLINE("sensitivity", "--arguments", "cuont", "--out", "out", "--", struck);
    assert_status(ran, 2);
    assert_contains(ran.err, "'count'");
}
