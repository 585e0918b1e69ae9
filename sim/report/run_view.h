/* A run as the figures see it, and the figures that can be drawn of runs. Each adds nothing to the page if
 * the runs lack its data. */
#pragma once

#include "sim/report/page.h"
#include "sim/report/series.h"
#include "sim/report/spans.h"

typedef struct {
    char *folder, *title;
    bool is_twin;
    Series *series;
    GArray *spans;
} RunView;

RunView *run_view_read(const char *folder, const char *title, GError **error);
void run_view_free(RunView *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunView, run_view_free)

/* Metrics, latency, throughput and progress of all `runs`, with the faults of `marked` as bands. */
void curve_figures_add(Page *page, const GPtrArray *runs, const RunView *marked);

void timeline_figure_add(Page *page, const RunView *run);
bool rank_figure_add(Page *page, const RunView *run, GError **error);

/* The slider starts at `at_s`, and the saved figure shows that time. NAN chooses the end of the first fault.
 */
bool fabric_figure_add(Page *page, const RunView *run, double at_s, GError **error);

/* In the Trace Event Format, which Perfetto opens. */
bool trace_write(const RunView *run, const char *path, GError **error);
