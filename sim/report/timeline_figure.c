#include "sim/report/boxes.h"
#include "sim/report/run_view.h"

#include <math.h>

enum { MOST_FAULTS_WITH_A_ROW = 10, NARROWEST_PER_WIDTH = 400 };
#define HALF_HEIGHT 0.35

/* The row of each span. A few faults have a row each; many share one for each kind. */
static guint *assign_rows(const GArray *spans, GPtrArray *labels)
{
    guint *rows = g_new(guint, spans->len);
    bool has_few_faults = spans->len <= MOST_FAULTS_WITH_A_ROW ||
                          g_array_index(spans, Span, MOST_FAULTS_WITH_A_ROW).kind != SPAN_FAULT;
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        g_autofree char *label = g_strjoin(
            " ", span->name, span->kind == SPAN_FAULT && has_few_faults ? span->target : NULL, NULL);
        if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, &rows[i])) {
            rows[i] = labels->len;
            g_ptr_array_add(labels, g_steal_pointer(&label));
        }
    }
    return rows;
}

/* Boxes that touch are joined, so their number is bounded whatever the number of spans. */
static void add_row(Figure *figure, const RunView *run, const guint *rows, guint row, SpanKind kind)
{
    double narrowest_s = run->series->end_s / NARROWEST_PER_WIDTH;
    Box box = {NAN, NAN, row - HALF_HEIGHT, row + HALF_HEIGHT};
    for (guint i = 0; i < run->spans->len; i++) {
        const Span *span = &g_array_index(run->spans, Span, i);
        if (rows[i] != row || span->kind != kind)
            continue;
        double left_s = fmin(span->from_s, run->series->end_s - narrowest_s);
        if (left_s > box.right || span->to_s + narrowest_s < box.left) {
            boxes_add(figure, box);
            box.left = box.right = NAN;
        }
        box.left = fmin(box.left, left_s);
        box.right = fmax(box.right, fmax(span->to_s, left_s + narrowest_s));
    }
    if (!isnan(box.left))
        boxes_add(figure, box);
}

void timeline_figure_add(Page *page, const RunView *run)
{
    static const char *const looks[SPAN_KIND_COUNT][2] = {
        {"fault", COLOUR_FAULT}, {"time lost", COLOUR_BLUE}, {"event", "#333333"}};
    if (!run->spans->len || !(run->series->end_s > 0))
        return;
    Figure *figure =
        page_add_figure(page, "recovery", "Recovery timeline",
                        "The phases of an outage are laid end to end, up to the time when the job "
                        "caught up. What is too short to see is widened.");
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autofree guint *rows = assign_rows(run->spans, labels);
    g_autoptr(GString) layers = g_string_new(NULL);
    for (guint i = 0; i < run->spans->len; i++) {
        SpanKind kind = g_array_index(run->spans, Span, i).kind;
        if (i > 0 && kind == g_array_index(run->spans, Span, i - 1).kind)
            continue;
        boxes_open_layer(figure, layers, looks[kind][0], looks[kind][1]);
        for (guint row = 0; row < labels->len; row++)
            add_row(figure, run, rows, row, kind);
        boxes_close_layer(figure);
    }
    figure_set_rows(figure, labels);
    figure_add(figure, "set grid ytics lc '#e8e8e8' dt solid\n");
    boxes_draw(figure, layers, "simulated time (s)", 0, run->series->end_s);
}
