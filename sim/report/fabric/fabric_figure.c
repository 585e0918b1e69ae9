#include "sim/report/fabric/picture.h"
#include "sim/scenario/scenario.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { HEIGHT_PX = 440 };

/* A little above the usual peak of a frame. With the highest, one burst, such as handing out the data set,
 * would leave all else pale. */
static double darkest_rate(const GArray *frames, guint n_lines)
{
    g_autofree double *peaks = g_new(double, frames->len);
    size_t n_peaks = 0;
    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        double bytes = 0;
        for (guint line = 0; line < n_lines; line++)
            bytes = fmax(bytes, frame->cells[line].bytes);
        if (bytes > 0)
            peaks[n_peaks++] = bytes / (frame->to_s - frame->from_s);
    }
    return n_peaks ? 1.25 * gsl_stats_select(peaks, 1, n_peaks, 3 * (n_peaks - 1) / 4) : 0;
}

/* Late in the first fault, traffic has had the time to move. */
static double telling_time(const RunView *run)
{
    const Span *first = run->spans->len ? &g_array_index(run->spans, Span, 0) : NULL;
    return first && first->kind == SPAN_FAULT ? 0.2 * first->from_s + 0.8 * first->to_s
                                              : run->series->end_s / 2;
}

static void add_lines(const Picture *picture, Figure *figure, int look)
{
    figure_add(figure, "$look%d << END\n-1 -1\n\n", look);
    for (guint line = 0; line < picture->map->lines->len; line++) {
        const Spot *from = fabric_map_end(picture->map, line, 0), *to = fabric_map_end(picture->map, line, 1);
        if (picture_look(picture, picture->first_shown, line) == look)
            figure_add(figure, "%g %g\n%g %g\n\n", from->x, from->y, to->x, to->y);
    }
    figure_add(figure, "END\n");
}

static void draw_still(const Picture *picture, Figure *figure)
{
    const Frame *frame = &g_array_index(picture->frames, Frame, picture->first_shown);
    figure->height_px = HEIGHT_PX;
    figure_add(figure,
               "unset border; unset tics; set xrange [-0.02:1.02]; set yrange [-0.08:1.08]; set key font "
               "',8' width 0\n"
               "set xlabel 'from %.6g s to %.6g s'; set style textbox opaque noborder margins 0.3, 0.3\n",
               frame->from_s, frame->to_s);
    for (guint i = 0; i < picture->map->spots->len; i++) {
        const Spot *spot = &g_array_index(picture->map->spots, Spot, i);
        figure_add(figure, "set label '' at %g, %g front point pt 7 lc '#444444'\n", spot->x, spot->y);
        if (spot->is_labelled)
            figure_add(figure, "set label %s at %g, %g center front boxed font ',7' offset 0, %d\n",
                       figure_quote(spot->first_name).text, spot->x, spot->y, spot->y == 1 ? 1 : -1);
    }
    for (int look = 0; look < N_LOOKS; look++)
        add_lines(picture, figure, look);
    for (int look = 0; look < N_LOOKS; look++) {
        g_autofree char *title = picture_describe_look(picture, look);
        figure_add(figure, "%s $look%d with lines lc '%s' lw %g dt %s title %s", look ? "," : "plot", look,
                   looks[look].colour, picture_line_width(picture, look),
                   looks[look].is_dashed ? "(2,2)" : "solid", figure_quote(title ? title : "").text);
    }
    figure_add(figure, "\n");
}

static void add_picture(Page *page, Picture picture, double at_s)
{
    for (guint i = 0; i < picture.frames->len; i++) {
        const Frame *frame = &g_array_index(picture.frames, Frame, i);
        picture.is_partial |= frame->is_partial;
        picture.first_shown = frame->from_s <= at_s ? i : picture.first_shown;
    }
    g_autofree char *caption = g_strconcat(
        "Move the slider to go through the run. A line shows the mean load in its busier direction.",
        picture.map->is_grouped ? " A dot stands for several neighbours, and a line for the busiest or most "
                                  "troubled link between two dots."
                                : "",
        picture.is_partial ? " ports.csv holds only the ports that changed most; "
                             "platform.port_interval records them all."
                           : "",
        NULL);
    draw_still(&picture, page_open_figure(page, "fabric", "Load and errors in the fabric"));
    picture_add_slider(&picture, page);
    page_close_figure(page, caption);
}

bool fabric_figure_add(Page *page, const RunView *run, double at_s, GError **error)
{
    g_autofree char *ports_path = g_build_filename(run->folder, "ports.csv", NULL);
    g_autofree char *scenario_path = g_build_filename(run->folder, "scenario.yaml", NULL);
    if (!g_file_test(ports_path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Scenario) scenario = scenario_load(scenario_path, error);
    g_autoptr(Platform) platform =
        scenario ? platform_new(&scenario->platform, scenario->ranks, scenario->seed, error) : NULL;
    if (!platform)
        return false;
    g_autoptr(FabricMap) map = fabric_map_new(platform_topology(platform));
    g_autoptr(GArray) frames = frames_read(run, platform, map, error);
    double darkest = frames ? darkest_rate(frames, map->lines->len) : 0;
    if (darkest > 0)
        add_picture(page, (Picture){platform, map, frames, 0, darkest},
                    isnan(at_s) ? telling_time(run) : at_s);
    return frames != NULL;
}
