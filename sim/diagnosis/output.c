#include "sim/diagnosis/output.h"

#include "sim/base/error.h"
#include "sim/diagnosis/suspects.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define LINE_PATTERN "\\[([0-9.]+) rank ([0-9]+)[^\\]]*\\]"
#define VALUE_PATTERN "(?i)\\b([a-z_]\\w*)\\s*[=: ]\\s*([-+]?(?:nan\\b|inf\\b|[0-9.]+(?:e[-+]?[0-9]+)?))"
#define JUMP 5.0
enum { RECENT = 8, LEAST_RECENT = 3, MOST_SERIES = 100000 };

/* One name as one rank prints it. */
typedef struct {
    double recent[RECENT];
    int count;
    double last_s;
} Series;

typedef struct {
    GRegex *line, *value;
    GHashTable *series;
    char *name; /* of the first value that went wrong */
    double value_seen, before_s, time_s;
    int rank, n_struck, n_printing;
} Scan;

static bool goes_wrong(const Series *series, const char *name, double value)
{
    if (!isfinite(value))
        return series->count > 0;
    double highest = 0;
    for (int i = 0; i < MIN(series->count, RECENT); i++)
        highest = fmax(highest, series->recent[i]);
    return series->count >= LEAST_RECENT && strcasestr(name, "loss") && highest > 0 &&
           value > JUMP * highest && value > highest + 1;
}

/* After the first wrong value, the next one of each other rank tells whether that rank is alone. */
static void take_value(Scan *scan, double time_s, int rank, const char *name, double value)
{
    g_autofree char *key = g_strdup_printf("%d %s", rank, name);
    Series *series = g_hash_table_lookup(scan->series, key);
    if (scan->name) {
        if (series && g_str_equal(name, scan->name)) {
            scan->n_printing++;
            scan->n_struck += goes_wrong(series, name, value);
            g_hash_table_remove(scan->series, key);
        }
    } else if (series && goes_wrong(series, name, value)) {
        *scan = (Scan){
            scan->line, scan->value, scan->series, g_strdup(name), value, series->last_s, time_s, rank, 1, 1};
        g_hash_table_remove(scan->series, key);
    } else if (isfinite(value) && (series || g_hash_table_size(scan->series) < MOST_SERIES)) {
        if (!series)
            g_hash_table_insert(scan->series, g_steal_pointer(&key), series = g_new0(Series, 1));
        series->recent[series->count++ % RECENT] = value;
        series->last_s = time_s;
    }
}

static double number_in(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return g_ascii_strtod(text, NULL);
}

static void take_line(Scan *scan, const char *line)
{
    g_autoptr(GMatchInfo) head = NULL, pair = NULL;
    int text_start;
    if (!g_regex_match(scan->line, line, 0, &head) || !g_match_info_fetch_pos(head, 0, NULL, &text_start))
        return;
    for (g_regex_match(scan->value, line + text_start, 0, &pair); g_match_info_matches(pair);
         g_match_info_next(pair, NULL)) {
        g_autofree char *name = g_match_info_fetch(pair, 1);
        take_value(scan, number_in(head, 1), (int)fmin(number_in(head, 2), G_MAXINT), name,
                   number_in(pair, 2));
    }
}

static void report(const Scan *scan, GArray *suspects)
{
    bool is_alone = scan->n_struck == 1 && scan->n_printing > 1;
    g_autofree char *target = is_alone ? g_strdup_printf("rank%d", scan->rank) : g_strdup("job");
    suspects_add(
        suspects,
        (Suspect){target, "silent-corruption", scan->before_s, scan->time_s, GROUNDS_INFERENCE, INFINITY},
        "At %.4g s rank %d printed %s as %g. %s", scan->time_s, scan->rank, scan->name, scan->value_seen,
        is_alone ? "The other ranks' values were still sound."
                 : "The output does not show where it began, and training can also diverge by itself.");
}

bool output_examine(const char *folder, GArray *suspects, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "stdout.log", NULL);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || error_bad_input(error, "cannot read %s: %s", path, g_strerror(errno));
    g_autoptr(GRegex) line_regex = g_regex_new(LINE_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) value_regex = g_regex_new(VALUE_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Scan scan = {line_regex, value_regex, series};
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) >= 0;)
        take_line(&scan, line);
    free(line);
    fclose(file);
    if (scan.name)
        report(&scan, suspects);
    g_free(scan.name);
    return true;
}
