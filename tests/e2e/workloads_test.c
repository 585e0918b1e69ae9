#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

#define OPENMPI_WORKLOAD(name) BUILD_DIR "/tests/workloads/" name ".openmpi"

TestSuite(workloads, .init = scratch_enter, .fini = scratch_leave);

/* The number after the last `label` in `text`. */
static double last_value(const char *text, const char *label)
{
    const char *found = g_strrstr(text, label);
    cr_assert(found, "no %s in:\n%s", label, text);
    return g_ascii_strtod(found + strlen(label), NULL);
}

Test(workloads, arithmetic_matches_finite_differences_and_plain_loops)
{
    Ran ran = RUN(OPENMPI_WORKLOAD("checks"));
    assert_status(ran, 0);
    cr_assert_lt(last_value(ran.out, "mlp_gradient="), 0.01, "%s", ran.out);
    cr_assert_lt(last_value(ran.out, "transformer_gradient="), 0.01, "%s", ran.out);
    cr_assert_eq(last_value(ran.out, "wrong_products="), 0);
    cr_assert_eq(last_value(ran.out, "wrong_decodings="), 0);
}
