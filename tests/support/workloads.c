#include "tests/support/workloads.h"

#include <criterion/criterion.h>
#include <math.h>

Ran run_workload(const char *arguments)
{
    char *command = g_strconcat("faultline run --no-baseline --out run ", arguments, NULL), **argv;
    cr_assert(g_shell_parse_argv(command, NULL, &argv, NULL));
    argv[0] = FAULTLINE;
    return run_argv((const char *const *)argv);
}

char *workload_output(const char *arguments)
{
    assert_status(run_workload(arguments), 0);
    return program_output("run", 0);
}

double last_value(const char *text, const char *label)
{
    const char *found = g_strrstr(text, label);
    cr_assert(found, "no %s in:\n%s", label, text);
    return g_ascii_strtod(found + strlen(label), NULL);
}

void assert_same_losses(const char *output, const char *expected, double tolerance)
{
    char **losses = g_strsplit(output, " loss=", -1), **expected_losses = g_strsplit(expected, " loss=", -1);
    cr_assert_gt(g_strv_length(losses), 1, "no loss in:\n%s", output);
    cr_assert_eq(g_strv_length(losses), g_strv_length(expected_losses), "%s\nagainst\n%s", output, expected);
    for (int i = 1; losses[i]; i++) {
        double ratio = g_ascii_strtod(losses[i], NULL) / g_ascii_strtod(expected_losses[i], NULL);
        cr_assert_leq(fabs(ratio - 1), tolerance, "loss %d differs:\n%s\nagainst\n%s", i, output, expected);
    }
}
