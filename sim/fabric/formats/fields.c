#include "sim/fabric/formats/fields.h"

GRegex *fields_pattern(const char *pattern)
{
    GError *error = NULL;
    GRegex *compiled = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, &error);
    g_assert_no_error(error);
    return compiled;
}

bool fields_match(Fields *fields, const GRegex *pattern, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match))
        return false;
    fields_clear(fields);
    fields->owned = g_match_info_fetch_all(match);
    for (int i = 0, count = (int)g_strv_length(fields->owned); i < MOST_FIELDS; i++)
        fields->text[i] = i < count ? g_strdelimit(g_strstrip(fields->owned[i]), "\t", ' ') : "";
    return true;
}

void fields_clear(Fields *fields)
{
    g_clear_pointer(&fields->owned, g_strfreev);
}
