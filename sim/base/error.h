/* Errors that the user can mend, and errors of our own. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FAULTLINE_ERROR g_quark_from_static_string("faultline")

/* The values are the exit statuses. */
typedef enum { ERROR_BAD_INPUT = 2, ERROR_SIMULATOR = 3 } ErrorCode;

/* Both set `error` and return false. */
bool error_bad_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_simulator(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets "unknown WHAT 'WORD'" with the nearest of `known` (NULL-terminated) as a suggestion; returns false. */
bool error_unknown(GError **error, const char *what, const char *word, const char *const *known);
