#include "sim/calibration/readers/reader.h"

#include "sim/base/units.h"

#include <math.h>
#include <string.h>

#define MOST_BYTES 0x1p35
#define LONGEST_TIME_S 3600

int excerpt_find(const Excerpt *excerpt, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    for (int i = excerpt->first; i < excerpt->end; i++)
        if (g_regex_match(regex, excerpt_line(excerpt, i), 0, NULL))
            return i;
    return -1;
}

double number_after(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits = g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return digits ? g_ascii_strtod(digits, NULL) : 0;
}

double excerpt_number(const Excerpt *excerpt, const char *pattern)
{
    int line = excerpt_find(excerpt, pattern);
    return line < 0 ? 0 : number_after(pattern, excerpt_line(excerpt, line));
}

GStrv split_words(const char *line)
{
    GStrv words = g_strsplit_set(line, " \t", -1), kept = words;
    for (GStrv word = words; *word; word++) {
        if (**word)
            *kept++ = *word;
        else
            g_free(*word);
    }
    *kept = NULL;
    return words;
}

double word_number(GStrv words, int index)
{
    double value;
    bool is_there = index >= 0 && index < (int)g_strv_length(words);
    return is_there && number_parse(words[index], &value) && isfinite(value) ? value : NAN;
}

int word_index(GStrv words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], word) == 0)
            return i;
    return -1;
}

bool is_whole_number(const char *word)
{
    return word && *word && word[strspn(word, "0123456789")] == '\0';
}

bool source_note(Source *source, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(source->measurements->notes, g_strdup_printf("%s:%d: %s", source->path, line + 1, text));
    return true;
}

void source_add_point(Source *source, TimingSeries *series, int line, double bytes, double time_s)
{
    if (bytes == 0 && !test_is_paired(series->test) && strcmp(series->test, "barrier") != 0)
        return;
    if (!(time_s > 0 && time_s < LONGEST_TIME_S))
        source_note(source, line,
                    "this row has no usable time: it failed, is cut short, or has no decimal point");
    else if (!(bytes >= 0 && bytes <= MOST_BYTES))
        source_note(source, line, "this row's size is not between 0 and the limit of 32 GiB");
    else
        g_array_append_val(series->points, ((TimedPoint){bytes, time_s, NAN}));
}

static const char *why_unusable(const TimingSeries *series)
{
    int n_ranks = shape_ranks(series->shape);
    if (n_ranks == 0)
        return "this table does not say where it ran; write FILE@NODESxRANKS_PER_NODE, such as FILE@2x4";
    if (series->points->len == 0)
        return "this table has no results";
    if (n_ranks == 1)
        return "one rank sends no messages";
    return test_is_paired(series->test) && n_ranks % 2 ? "a test of pairs needs an even number of ranks"
                                                       : NULL;
}

bool source_keep(Source *source, TimingSeries *series)
{
    const char *why = why_unusable(series);
    series->path = source->path;
    if (why) {
        source_note(source, series->line - 1, "%s", why);
        timing_series_free(series);
    } else {
        g_ptr_array_add(source->measurements->series, series);
    }
    return true;
}

bool source_check_ranks(const Source *source, const Excerpt *table, int n_ranks, GError **error)
{
    Shape shape = source->shape;
    if (!source->shape_was_typed || shape_ranks(shape) == n_ranks)
        return true;
    return text_file_refuse(table->file, table->first, error,
                            "this table was measured on %d ranks, but @%dx%d says %d", n_ranks, shape.nodes,
                            shape.ranks_per_node, shape_ranks(shape));
}

Shape source_pair_shape(const Source *source)
{
    return source->shape.nodes == 1 ? (Shape){1, 2} : (Shape){2, 1};
}
