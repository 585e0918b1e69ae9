#include "sim/base/error.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_COMPARED = 80, MOST_LISTED = 12 };

static bool set_error(GError **error, ErrorCode code, const char *format, va_list arguments)
    G_GNUC_PRINTF(3, 0);

static bool set_error(GError **error, ErrorCode code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(FAULTLINE_ERROR, code, format, arguments));
    return false;
}

bool error_bad_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool error_simulator(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_SIMULATOR, format, arguments);
    va_end(arguments);
    return false;
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, LONGEST_COMPARED);
    size_t b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

bool error_unknown(GError **error, const char *what, const char *word, const char *const *known)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    size_t count = 0;
    for (; known[count]; count++) {
        size_t distance = edit_distance(word, known[count]);
        if (distance < least) {
            least = distance;
            nearest = known[count];
        }
    }
    if (!nearest)
        return error_bad_input(error, "unknown %s '%s'; there is none to choose from", what, word);
    if (least <= 1 + strlen(word) / 3 || count > MOST_LISTED)
        return error_bad_input(error, "unknown %s '%s'; did you mean '%s'?", what, word, nearest);
    g_autofree char *listed = g_strjoinv(", ", (char **)known);
    return error_bad_input(error, "unknown %s '%s'; choose from %s", what, word, listed);
}
