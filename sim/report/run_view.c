#include "sim/report/run_view.h"

RunView *run_view_read(const char *folder, const char *title, GError **error)
{
    g_autoptr(Series) series = series_read(folder, error);
    GArray *spans = series ? spans_read(folder, series->end_s, error) : NULL;
    if (!spans)
        return NULL;
    RunView *run = g_new(RunView, 1);
    *run = (RunView){g_strdup(folder), g_strdup(title), false, g_steal_pointer(&series), spans};
    return run;
}

void run_view_free(RunView *run)
{
    g_free(run->folder);
    g_free(run->title);
    series_free(run->series);
    g_array_unref(run->spans);
    g_free(run);
}
