#include "sim/study/sensitivity/points.h"

#include "sim/base/csv.h"
#include "sim/base/error.h"

#include <stdlib.h>

enum { TIME, ATTEMPT, RANK, CALL, NTH, SIZE_BYTES, ELEMENT_BYTES, OPEN_TO, STACK, N_COLUMNS };
enum { FRAMES_NAMED = 3 };

typedef struct {
    guint64 *habits; /* by rank: a hash of its calls so far */
    int *like_ranks;
    GHashTable *by_key;
    GPtrArray *classes;
} Reader;

static int integer_of(const char *field)
{
    return (int)strtol(field, NULL, 10);
}

static bool is_call(char **fields, int n_fields, int line)
{
    return line > 1 && n_fields == N_COLUMNS && *fields[OPEN_TO];
}

static bool note_habit(char **fields, int n_fields, int line, void *data, GError **error G_GNUC_UNUSED)
{
    if (!is_call(fields, n_fields, line))
        return true;
    guint64 *habit = &((Reader *)data)->habits[integer_of(fields[RANK])];
    static const int columns[] = {CALL, OPEN_TO, STACK};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        *habit = (*habit ^ g_str_hash(fields[columns[i]])) * 0x100000001b3U;
    return true;
}

static void group_ranks(Reader *reader, int n_ranks)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (int rank = 0; rank < n_ranks; rank++) {
        const guint64 *first = g_hash_table_lookup(firsts, &reader->habits[rank]);
        reader->like_ranks[rank] = first ? (int)(first - reader->habits) : rank;
        if (!first)
            g_hash_table_add(firsts, &reader->habits[rank]);
    }
}

static bool note_points(char **fields, int n_fields, int line, void *data, GError **error G_GNUC_UNUSED)
{
    Reader *reader = data;
    if (!is_call(fields, n_fields, line))
        return true;
    Invocation invocation = {integer_of(fields[RANK]), integer_of(fields[NTH]),
                             integer_of(fields[ELEMENT_BYTES])};
    int like_rank = reader->like_ranks[invocation.rank];
    g_auto(GStrv) arguments = g_strsplit(fields[OPEN_TO], " ", -1);
    for (char **argument = arguments; *argument; argument++) {
        g_autofree char *key =
            g_strdup_printf("%d %s %s %s", like_rank, fields[CALL], fields[STACK], *argument);
        PointClass *class = g_hash_table_lookup(reader->by_key, key);
        if (!class) {
            class = g_new(PointClass, 1);
            *class = (PointClass){g_intern_string(fields[CALL]), g_intern_string(fields[STACK]),
                                  g_intern_string(*argument), .like_rank = like_rank,
                                  .invocations = g_array_new(false, false, sizeof(Invocation))};
            g_hash_table_insert(reader->by_key, g_steal_pointer(&key), class);
            g_ptr_array_add(reader->classes, class);
        }
        g_array_append_val(class->invocations, invocation);
    }
    return true;
}

/* addr2line gives two lines an address: the function, and FILE:LINE or question marks. */
static const char *name_site(const PointClass *class, const char *program, GError **error)
{
    g_auto(GStrv) frames = g_strsplit(class->stack, "<", -1);
    guint n_frames = MIN(g_strv_length(frames), FRAMES_NAMED);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "addr2line", "--functions", "--basenames", "--demangle", "-e", program,
                            NULL);
    for (guint i = 0; i < n_frames; i++) {
        g_autofree char *within_call =
            g_strdup_printf("%#" G_GINT64_MODIFIER "x", g_ascii_strtoull(frames[i], NULL, 16) - 1);
        g_strv_builder_add(words, within_call);
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *output = NULL;
    if (n_frames && !g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                                  NULL, &output, NULL, NULL, NULL)) {
        error_simulator(error, "cannot run addr2line, which comes with binutils");
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    g_autoptr(GString) site = g_string_new(class->call);
    for (guint i = 0; i < n_frames && 2 * i + 1 < g_strv_length(lines); i++) {
        const char *place = lines[2 * i + 1];
        if (strchr(place, '?'))
            g_string_append_printf(site, " < %s@%s", lines[2 * i], frames[i]);
        else
            g_string_append_printf(site, " < %.*s", (int)strcspn(place, " "), place);
        if (g_str_equal(lines[2 * i], "main"))
            break;
    }
    return g_intern_string(site->str);
}

static bool name_sites(const GPtrArray *classes, const char *program, GError **error)
{
    for (guint i = 0; i < classes->len; i++) {
        PointClass *class = classes->pdata[i];
        for (guint j = 0; j < i && !class->site; j++) {
            const PointClass *earlier = classes->pdata[j];
            if (earlier->stack == class->stack && earlier->call == class->call)
                class->site = earlier->site;
        }
        class->site = class->site ? class->site : name_site(class, program, error);
        if (!class->site)
            return false;
    }
    return true;
}

static void class_free(void *data)
{
    g_array_unref(((PointClass *)data)->invocations);
    g_free(data);
}

GPtrArray *points_read(const char *calls_path, int n_ranks, const char *program, GError **error)
{
    g_autofree guint64 *habits = g_new0(guint64, n_ranks);
    g_autofree int *like_ranks = g_new(int, n_ranks);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func(class_free);
    Reader reader = {habits, like_ranks, by_key, classes};
    if (!csv_read_rows(calls_path, note_habit, &reader, error))
        return NULL;
    group_ranks(&reader, n_ranks);
    bool is_read =
        csv_read_rows(calls_path, note_points, &reader, error) && name_sites(classes, program, error);
    return is_read ? g_steal_pointer(&classes) : NULL;
}
