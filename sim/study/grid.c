#include "sim/study/grid.h"

#include "sim/base/error.h"

#include <string.h>

enum { MOST_RUNS = 200000 };

static void point_free(void *data)
{
    GridPoint *point = data;
    g_strfreev(point->values);
    g_clear_pointer(&point->scenario, scenario_free);
    g_free(point);
}

void grid_free(Grid *grid)
{
    g_strfreev(grid->keys);
    g_ptr_array_unref(grid->points);
    g_array_unref(grid->seeds);
    g_free(grid);
}

/* Splits at the commas outside brackets and quotes. NULL if there is an empty value or something left open.
 */
static GStrv split_values(const char *text)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    g_autoptr(GString) value = g_string_new(NULL);
    int depth = 0;
    for (char quote = 0;; text++) {
        if (!*text || (*text == ',' && !depth && !quote)) {
            if (depth || quote || !*g_strstrip(value->str))
                return NULL;
            g_strv_builder_add(values, value->str);
            g_string_truncate(value, 0);
            if (!*text)
                return g_strv_builder_end(values);
            continue;
        }
        bool is_quote = quote ? *text == quote : *text == '\'' || *text == '"';
        if (is_quote)
            quote = quote ? 0 : *text;
        else if (!quote)
            depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (!is_quote || depth)
            g_string_append_c(value, *text);
    }
}

static bool read_seeds(Grid *grid, char **values, GError **error)
{
    for (; *values; values++) {
        guint64 seed;
        if (!g_ascii_string_to_unsigned(*values, 10, 0, G_MAXINT, &seed, NULL))
            return error_bad_input(error, "--vary seed: '%s' is not a whole number", *values);
        g_array_append_vals(grid->seeds, &(int){(int)seed}, 1);
    }
    return true;
}

/* Sets the keys, and adds the values of each to `axes`. */
static bool read_axes(Grid *grid, const char *const *varied, GPtrArray *axes, GError **error)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; varied && *varied; varied++) {
        g_auto(GStrv) pair = g_strsplit(*varied, "=", 2);
        g_auto(GStrv) values = g_strv_length(pair) == 2 ? split_values(pair[1]) : NULL;
        if (!values)
            return error_bad_input(
                error, "--vary %s: expected dotted.key=a,b,c, with quotes around a value that holds a comma",
                *varied);
        if (!g_hash_table_add(seen, g_strdup(g_strstrip(pair[0]))))
            return error_bad_input(error, "--vary: '%s' is varied twice", pair[0]);
        if (strcmp(pair[0], "seed") == 0) {
            if (!read_seeds(grid, values, error))
                return false;
            continue;
        }
        g_strv_builder_add(keys, pair[0]);
        g_ptr_array_add(axes, g_steal_pointer(&values));
    }
    grid->keys = g_strv_builder_end(keys);
    return true;
}

static bool add_point(Grid *grid, const ScenarioRequest *request, const GPtrArray *axes, int index,
                      GError **error)
{
    GridPoint *point = g_new0(GridPoint, 1);
    g_ptr_array_add(grid->points, point);
    point->values = g_new0(char *, axes->len + 1);
    g_auto(GStrv) settings = g_new0(char *, axes->len + 1);
    for (guint i = axes->len; i-- > 0;) {
        GStrv values = axes->pdata[i];
        int n_values = (int)g_strv_length(values);
        point->values[i] = g_strdup(values[index % n_values]);
        settings[i] = g_strconcat(grid->keys[i], "=", point->values[i], NULL);
        index /= n_values;
    }
    point->scenario = scenario_new_with(request, NULL, (const char *const *)settings, error);
    g_autofree char *where = g_strjoinv(" ", settings);
    if (!point->scenario && axes->len)
        g_prefix_error(error, "with %s: ", where);
    return point->scenario != NULL;
}

Grid *grid_new(const ScenarioRequest *request, const char *const *varied, int n_seeds, GError **error)
{
    g_autoptr(Grid) grid = g_new(Grid, 1);
    *grid = (Grid){NULL, g_ptr_array_new_with_free_func(point_free), g_array_new(FALSE, FALSE, sizeof(int))};
    g_autoptr(GPtrArray) axes = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    if (!read_axes(grid, varied, axes, error))
        return NULL;
    double n_points = 1;
    for (guint i = 0; i < axes->len; i++)
        n_points *= g_strv_length(axes->pdata[i]);
    bool lists_seeds = grid->seeds->len > 0;
    double n_runs = n_points * (lists_seeds ? (int)grid->seeds->len : n_seeds);
    if (n_runs < 1 || n_runs > MOST_RUNS || (lists_seeds && n_seeds != 1)) {
        if (lists_seeds && n_seeds != 1)
            error_bad_input(error, "give either --seeds or --vary seed=..., not both");
        else
            error_bad_input(error, "a sweep holds from 1 to %d runs; this one has %.0f", MOST_RUNS, n_runs);
        return NULL;
    }
    for (int i = 0; i < n_points; i++)
        if (!add_point(grid, request, axes, i, error))
            return NULL;
    gint64 first_seed = ((GridPoint *)grid->points->pdata[0])->scenario->seed;
    for (int i = 0; !lists_seeds && i < n_seeds; i++)
        g_array_append_vals(grid->seeds, &(int){(int)((first_seed + i) & G_MAXINT)}, 1);
    return g_steal_pointer(&grid);
}
