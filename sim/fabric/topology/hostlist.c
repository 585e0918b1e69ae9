#include "sim/fabric/topology/hostlist.h"

#include "sim/base/error.h"

#include <string.h>

enum { MOST_NAMES = 1 << 20, LONGEST_NAME = 255, MOST_DIGITS = 9 };

static bool read_number(const char **text, long *number)
{
    size_t digits = strspn(*text, "0123456789");
    *number = strtol(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits <= MOST_DIGITS;
}

static bool expand(GString *name, const char *pattern, GPtrArray *names);

/* `ranges` follows an opening bracket, and `rest` its closing one. */
static bool expand_ranges(GString *name, const char *ranges, const char *rest, GPtrArray *names)
{
    size_t stem = name->len;
    do {
        const char *start = ranges;
        long first;
        if (!read_number(&ranges, &first))
            return false;
        int width = (int)(ranges - start);
        long last = first;
        if (*ranges == '-') {
            ranges++;
            if (!read_number(&ranges, &last) || last < first)
                return false;
        }
        for (long number = first; number <= last; number++) {
            g_string_append_printf(g_string_truncate(name, stem), "%0*ld", width, number);
            if (!expand(name, rest, names))
                return false;
        }
    } while (*ranges++ == ',');
    return ranges == rest;
}

static bool expand(GString *name, const char *pattern, GPtrArray *names)
{
    size_t plain = strcspn(pattern, "[]");
    g_string_append_len(name, pattern, (gssize)plain);
    if (name->len > LONGEST_NAME || names->len >= MOST_NAMES)
        return false;
    if (!pattern[plain]) {
        g_ptr_array_add(names, g_strdup(name->str));
        return true;
    }
    const char *closing = strchr(pattern + plain + 1, ']');
    return pattern[plain] == '[' && closing && expand_ranges(name, pattern + plain + 1, closing + 1, names);
}

GPtrArray *hostlist_expand(const char *hostlist, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *start = hostlist; *start;) {
        const char *end = start;
        for (bool inside = false; *end && (inside || *end != ','); end++)
            inside = *end == '[' || (inside && *end != ']');
        g_autofree char *pattern = g_strstrip(g_strndup(start, end - start));
        g_autoptr(GString) name = g_string_new("");
        if (*pattern && !expand(name, pattern, names)) {
            error_bad_input(error, "'%.80s' is not a list of at most %d names; write it like node[0-3,8]",
                            pattern, MOST_NAMES);
            return NULL;
        }
        start = end + (*end == ',');
    }
    return g_steal_pointer(&names);
}
