/* Numbers and quantities as text, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Held in seconds, bytes and bytes a second. */
typedef enum { QUANTITY_TIME, QUANTITY_BYTES, QUANTITY_RATE } Quantity;

/* Reads "15ms", "64 KiB" or "200Gb/s". Only zero may go without a unit. */
bool quantity_parse(Quantity quantity, const char *text, double *out, GError **error);

/* Short text that quantity_parse reads back to exactly `value`. The caller frees it. */
char *quantity_format(Quantity quantity, double value);

/* Three significant digits in a fitting unit, such as "1.25 ms", for people. The caller frees it. */
char *quantity_describe(Quantity quantity, double value);

/* True if all of `text` is one number, which may be "nan" or "inf". */
bool number_parse(const char *text, double *out);

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} NumberText;

/* Short text that number_parse reads back to exactly `value`. */
NumberText number_format(double value);

NumberText number_format_digits(double value, int significant_digits);
