/* The groups of a regular expression's match on one line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MOST_FIELDS = 16 };

typedef struct {
    const char *text[MOST_FIELDS]; /* by group; "" for one that took no part */
    GStrv owned;
} Fields;

/* Aborts on a bad pattern, which is our bug. Letters match in either case. */
GRegex *fields_pattern(const char *pattern);

/* `fields` starts zeroed, and may be used again. */
bool fields_match(Fields *fields, const GRegex *pattern, const char *line);
void fields_clear(Fields *fields);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

static inline int fields_int(const Fields *fields, int group)
{
    return (int)g_ascii_strtoll(fields->text[group], NULL, 10);
}

static inline guint64 fields_hex(const Fields *fields, int group)
{
    return g_ascii_strtoull(fields->text[group], NULL, 16);
}
