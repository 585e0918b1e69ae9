#include "sim/base/param.h"
#include "sim/base/units.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(param, .init = scratch_enter, .fini = scratch_leave);

Test(param, quantities_read_and_write_as_people_type_them)
{
    const struct {
        Quantity quantity;
        const char *typed;
        double value;
        const char *written;
    } cases[] = {
        {QUANTITY_TIME, "15ms", 0.015, "15ms"},
        {QUANTITY_TIME, "2 us", 2e-6, "2us"},
        {QUANTITY_TIME, "54d", 4665600, "54d"},
        {QUANTITY_TIME, "90s", 90, "90s"},
        {QUANTITY_TIME, "0", 0, "0s"},
        {QUANTITY_TIME, "0.5s", 0.5, "500ms"},
        {QUANTITY_BYTES, "64KiB", 65536, "64KiB"},
        {QUANTITY_BYTES, "1MB", 1e6, "1MB"},
        {QUANTITY_RATE, "200Gb/s", 25e9, "25GB/s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value;
        cr_assert(quantity_parse(cases[i].quantity, cases[i].typed, &value, NULL));
        cr_assert_eq(value, cases[i].value);
        cr_assert_str_eq(quantity_format(cases[i].quantity, value), cases[i].written);
    }
}

Test(param, random_quantities_survive_a_round_trip)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 3000; i++) {
        double amount = i % 2 ? g_rand_double(random) : g_rand_int_range(random, 0, 5000);
        double value = amount * pow(10, g_rand_int_range(random, -14, 14));
        g_autofree char *text = quantity_format(i % 3, value);
        double read;
        cr_assert(quantity_parse(i % 3, text, &read, NULL) && read == value, "%s", text);
    }
}

Test(param, bad_values_are_refused_with_the_cause)
{
    const struct {
        Param param;
        const char *typed, *message;
    } cases[] = {
        {{"at", PARAM_TIME}, "15", "did you mean '15s'?"},
        {{"at", PARAM_TIME}, "1,5s", "comma"},
        {{"at", PARAM_TIME}, "3m", "unknown unit 'm'"},
        {{"at", PARAM_TIME}, "-1s", "at least 0s"},
        {{"at", PARAM_TIME}, "infs", "not a number"},
        {{"n", PARAM_INT}, "2.5", "whole"},
        {{"n", PARAM_INT}, "1e12", "at most 2147483647"},
        {{"x", PARAM_REAL, .max = 1}, "nan", "not a plain number"},
        {{"stack", PARAM_CHOICE, .choices = (const char *const[]){"ucx", "nccl", NULL}}, "ncl", "'nccl'?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double field;
        g_autoptr(GError) error = NULL;
        cr_assert_not(param_set(&cases[i].param, &field, cases[i].typed, &error));
        assert_contains(error->message, cases[i].message);
    }
}

Test(param, csv_text_stays_text)
{
    const char *written[] = {"=1+1", "-2.5", "a,\"b\"\nc", "@x"};
    const char *read[] = {"'=1+1", "-2.5", "a,\"b\"\nc", "'@x"};
    CsvWriter *writer = csv_writer_new("t.csv", "text,number", NULL);
    for (int i = 0; i < 4; i++) {
        csv_writer_text(writer, written[i]);
        csv_writer_number(writer, i ? i / 4.0 : NAN);
        csv_writer_end_row(writer);
    }
    cr_assert(csv_writer_close(writer, NULL));
    CsvTable *table = result_table(".", "t.csv");
    cr_assert_eq(table->n_rows, 4);
    for (int i = 0; i < 4; i++)
        cr_assert_str_eq(csv_table_text(table, i, "text"), read[i]);
    cr_assert(isnan(csv_table_number(table, 0, "number")));
    cr_assert_eq(csv_table_number(table, 3, "number"), 0.75);
}
