#include "sim/base/csv.h"
#include "sim/base/units.h"
#include "sim/report/boxes.h"
#include "sim/report/run_view.h"

#include <math.h>

enum { COMPUTE, TRANSFER, WAIT, N_PARTS, MOST_BARS = 256, MOST_SPACED_BARS = 64, MOST_RANKS = 1 << 24 };

static const struct {
    const char *column, *title, *colour;
} parts[N_PARTS] = {{"compute_s", "compute", COLOUR_BLUE},
                    {"transfer_s", "transfer", COLOUR_GREEN},
                    {"wait_s", "wait", COLOUR_ORANGE}};

typedef struct {
    double times_s[N_PARTS];
    const char *node;
} RankTimes;

static GArray *sum_attempts(const CsvTable *table)
{
    GArray *ranks = g_array_new(FALSE, TRUE, sizeof(RankTimes));
    for (int row = 0; row < table->n_rows; row++) {
        double rank = csv_table_number(table, row, "rank");
        if (!(rank >= 0 && rank < MOST_RANKS))
            continue;
        g_array_set_size(ranks, MAX(ranks->len, (guint)rank + 1));
        RankTimes *times = &g_array_index(ranks, RankTimes, (guint)rank);
        times->node = csv_table_text(table, row, "node");
        for (int part = 0; part < N_PARTS; part++)
            times->times_s[part] += fmax(0, csv_table_number(table, row, parts[part].column));
    }
    return ranks;
}

static const RankTimes *busiest_of(const GArray *ranks, guint first, guint count)
{
    const RankTimes *busiest = &g_array_index(ranks, RankTimes, first);
    for (guint i = first; i < MIN(ranks->len, first + count); i++)
        if (g_array_index(ranks, RankTimes, i).times_s[COMPUTE] > busiest->times_s[COMPUTE])
            busiest = &g_array_index(ranks, RankTimes, i);
    return busiest;
}

static char *caption_of(const GArray *ranks, guint ranks_per_bar)
{
    const RankTimes *busiest = busiest_of(ranks, 0, ranks->len);
    double mean_s = 0;
    for (guint i = 0; i < ranks->len; i++)
        mean_s += g_array_index(ranks, RankTimes, i).times_s[COMPUTE] / ranks->len;
    g_autofree char *most = quantity_describe(QUANTITY_TIME, busiest->times_s[COMPUTE]);
    g_autofree char *mean = quantity_describe(QUANTITY_TIME, mean_s);
    GString *caption = g_string_new("Summed over the attempts.");
    if (busiest->node && !g_str_equal(most, mean))
        g_string_append_printf(caption, " Rank %td, last on %s, computed longest: %s, against a mean of %s.",
                               busiest - &g_array_index(ranks, RankTimes, 0), busiest->node, most, mean);
    if (ranks_per_bar > 1)
        g_string_append_printf(caption,
                               " Each bar stands for %u ranks, and shows the one that computed longest.",
                               ranks_per_bar);
    return g_string_free(caption, FALSE);
}

bool rank_figure_add(Page *page, const RunView *run, GError **error)
{
    g_autofree char *path = g_build_filename(run->folder, "ranks.csv", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(CsvTable) table = csv_table_read(path, error);
    g_autoptr(GArray) ranks = table ? sum_attempts(table) : NULL;
    if (!ranks || !ranks->len)
        return ranks != NULL;
    guint per_bar = (ranks->len + MOST_BARS - 1) / MOST_BARS;
    double gap = ranks->len <= MOST_SPACED_BARS ? 0.1 : 0;
    g_autofree char *caption = caption_of(ranks, per_bar);
    Figure *figure = page_add_figure(page, "ranks", "Where each rank's time went", caption);
    g_autoptr(GString) layers = g_string_new(NULL);
    for (int part = 0; part < N_PARTS; part++) {
        boxes_open_layer(figure, layers, parts[part].title, parts[part].colour);
        for (guint first = 0; first < ranks->len; first += per_bar) {
            const double *times_s = busiest_of(ranks, first, per_bar)->times_s;
            double below_s = 0;
            for (int lower = 0; lower < part; lower++)
                below_s += times_s[lower];
            boxes_add(figure, (Box){first - 0.5 + gap, MIN(ranks->len, first + per_bar) - 0.5 - gap, below_s,
                                    below_s + times_s[part]});
        }
        boxes_close_layer(figure);
    }
    figure_add(figure, "set lmargin 12; set ylabel 'time (s)'; set yrange [0:*]; set xtics %u\n",
               1U << g_bit_storage((ranks->len - 1) / 8) >> (ranks->len <= 16));
    boxes_draw(figure, layers, "rank", -0.5, ranks->len - 0.5);
    return true;
}
