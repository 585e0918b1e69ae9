#include "tests/support/support.h"

#include <criterion/criterion.h>

TestSuite(rounding, .init = scratch_enter, .fini = scratch_leave);

Test(rounding, float_sums_equal_open_mpis_bit_for_bit)
{
    for (int n_ranks = 3; n_ranks <= 6; n_ranks += 3) {
        Ran real = RUN_OPENMPI(n_ranks, TEST_PROGRAM("rounding.openmpi"));
        assert_status(real, 0);
        assert_contains(real.out, "reduce_scatter_block of 265720");
        assert_status(RUN_FAULTLINE("run", "-n", g_strdup_printf("%d", n_ranks), "--out", "out", "--",
                                    TEST_PROGRAM("rounding")),
                      0);
        cr_assert_str_eq(program_output("out", 0), real.out);
    }
}
