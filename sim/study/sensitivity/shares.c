#include "sim/study/sensitivity/shares.h"

#include "sim/base/csv.h"
#include "sim/job/folder.h"

#include <math.h>

#define Z_95 1.959964

typedef enum { BY_ALL, BY_SITE, BY_ARGUMENT, BY_BIT, N_VIEWS } View;

static const char *const view_names[] = {"all", "site", "argument", "bit"};

static const char *group_of(const Flip *flip, View view)
{
    if (view != BY_BIT)
        return view == BY_ALL ? "all" : view == BY_SITE ? flip->class->site : flip->class->argument;
    g_autofree char *name = g_strdup_printf("%s %02d", flip->class->argument, flip->bit);
    return g_intern_string(name);
}

/* Wilson's interval, for the number of equal flips that these unequal ones are worth (Kish). */
static void write_share(CsvWriter *csv, const GPtrArray *members, const char *outcome)
{
    double total = 0, squares = 0, found = 0;
    int n_found = 0;
    for (guint i = 0; i < members->len; i++) {
        const Flip *flip = members->pdata[i];
        total += flip->weight;
        squares += flip->weight * flip->weight;
        found += flip->outcome == outcome ? flip->weight : 0;
        n_found += flip->outcome == outcome;
    }
    double share = found / total, pull = Z_95 * Z_95 * squares / (total * total);
    double margin = sqrt(pull * (share * (1 - share) + pull / 4));
    csv_writer_text(csv, outcome);
    csv_writer_number(csv, share);
    csv_writer_number(csv, n_found ? (share + pull / 2 - margin) / (1 + pull) : 0);
    csv_writer_number(csv, fmin(1, (share + pull / 2 + margin) / (1 + pull)));
    csv_writer_number(csv, n_found);
    csv_writer_number(csv, members->len);
    csv_writer_number(csv, round(total));
    csv_writer_end_row(csv);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void write_view(CsvWriter *csv, const GArray *flips, View view, const GList *outcomes)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < flips->len; i++) {
        Flip *flip = &g_array_index(flips, Flip, i);
        const char *group = group_of(flip, view);
        if (!g_hash_table_contains(groups, group))
            g_hash_table_insert(groups, (void *)group, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, group), flip);
    }
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(groups), compare_names);
    for (const GList *name = names; name; name = name->next) {
        for (const GList *outcome = outcomes; outcome; outcome = outcome->next) {
            csv_writer_text(csv, view_names[view]);
            csv_writer_text(csv, name->data);
            write_share(csv, g_hash_table_lookup(groups, name->data), outcome->data);
        }
    }
}

bool shares_write(const GArray *flips, const char *folder, GError **error)
{
    g_autoptr(GList) outcomes = NULL;
    for (guint i = 0; i < flips->len; i++)
        if (!g_list_find(outcomes, g_array_index(flips, Flip, i).outcome))
            outcomes =
                g_list_insert_sorted(outcomes, (void *)g_array_index(flips, Flip, i).outcome, compare_names);
    g_autofree char *path = folder_add(folder, "shares.csv");
    CsvWriter *csv = csv_writer_new(
        path, "by,group,outcome,share,share_low,share_high,runs,group_runs,group_points", error);
    if (!csv)
        return false;
    for (View view = BY_ALL; view < N_VIEWS; view++)
        write_view(csv, flips, view, outcomes);
    return csv_writer_close(csv, error);
}
