#include "sim/calibration/calibrate.h"

#include "sim/base/error.h"
#include "sim/base/units.h"
#include "sim/calibration/accuracy.h"
#include "sim/calibration/fit.h"
#include "sim/calibration/hardware.h"
#include "sim/calibration/predict.h"
#include "sim/scenario/scenario.h"

#include <math.h>
#include <string.h>

/* The fit simulates its points over a hundred times, so it takes an even sample of them where they are dear.
 */
#define MESSAGES_A_TRIAL 60e3

enum { MOST_RANKS_FITTED = 256, FEWEST_DEAR_POINTS = 6 };

static bool any_series(const GPtrArray *all, Library library)
{
    for (guint i = 0; i < all->len; i++)
        if (((const TimingSeries *)all->pdata[i])->library == library)
            return true;
    return false;
}

static const char *why_left_out(const GPtrArray *all, const TimingSeries *series)
{
    if (shape_ranks(series->shape) > MOST_RANKS_FITTED)
        return "calibration takes runs of at most 256 ranks; check larger ones with faultline validate";
    if (series->library == LIBRARY_MPI_ON_GPU && any_series(all, LIBRARY_MPI))
        return "its buffers are on the GPU, and a platform holds one set of MPI's costs; calibrate such runs "
               "apart";
    return NULL;
}

static bool drop_unsuited(Measurements *measurements, GError **error)
{
    const char *note = NULL;
    for (guint i = 0; i < measurements->series->len;) {
        const TimingSeries *series = measurements->series->pdata[i];
        const char *why = why_left_out(measurements->series, series);
        if (!why) {
            i++;
            continue;
        }
        note = g_strdup_printf("%s:%d: %s", series->path, series->line, why);
        g_ptr_array_add(measurements->notes, (char *)note);
        g_ptr_array_remove_index(measurements->series, i);
    }
    return measurements->series->len || error_bad_input(error, "%s", note);
}

static double messages_of(const TimingSeries *series)
{
    double sum = 0;
    for (guint i = 0; i < series->points->len; i++)
        sum += messages_for(series, series_point(series, i));
    return sum;
}

static int compare_messages(const void *a, const void *b)
{
    double difference = messages_of(*(TimingSeries *const *)a) - messages_of(*(TimingSeries *const *)b);
    return (difference > 0) - (difference < 0);
}

/* Keeps the cheap points, and spreads the kept ones evenly among the dear, the last included. */
static TimingSeries *thinned(const TimingSeries *series, double budget)
{
    TimingSeries *sample = timing_series_new(series);
    guint n_points = series->points->len;
    while (sample->points->len < n_points &&
           messages_for(series, series_point(series, sample->points->len)) * n_points <= budget)
        g_array_append_vals(sample->points, series_point(series, sample->points->len), 1);
    guint first = sample->points->len, n_dear = n_points - first;
    double share = (budget - messages_of(sample)) / (messages_of(series) - messages_of(sample));
    guint n_kept = n_dear ? MIN(MAX((guint)(n_dear * fmin(share, 1)), FEWEST_DEAR_POINTS), n_dear) : 0;
    for (guint i = 0; i < n_kept; i++)
        g_array_append_vals(sample->points,
                            series_point(series, first + i * (n_dear - 1) / MAX(n_kept - 1, 1)), 1);
    return sample;
}

/* The cheapest series go first, and what they leave of their share goes to the dearer ones. */
static GPtrArray *sample_of(const GPtrArray *all, bool is_nccl, GPtrArray *notes)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if ((((TimingSeries *)all->pdata[i])->library == LIBRARY_NCCL) == is_nccl)
            g_ptr_array_add(chosen, all->pdata[i]);
    g_ptr_array_sort(chosen, compare_messages);
    GPtrArray *sample = g_ptr_array_new_with_free_func((GDestroyNotify)timing_series_free);
    double budget = MESSAGES_A_TRIAL;
    for (guint i = 0; i < chosen->len; i++) {
        TimingSeries *part = thinned(chosen->pdata[i], fmax(budget, 0) / (chosen->len - i));
        budget -= messages_of(part);
        if (i > 0 && budget < -MESSAGES_A_TRIAL) {
            g_ptr_array_add(notes,
                            g_strdup_printf("%s:%d: too large a run to fit quickly; its error is still shown",
                                            part->path, part->line));
            timing_series_free(part);
        } else {
            g_ptr_array_add(sample, part);
        }
    }
    return sample;
}

/* Benchmarks do not say which Open MPI ran them. Its versions differ in collectives that nothing forced, and
 * version 5 only where several nodes hold several ranks. */
static const Threshold *selectors_to_try(const GPtrArray *all)
{
    static const char *const every[] = {"openmpi-4.1", "openmpi-4.0", "openmpi-5", NULL};
    static const char *const flat[] = {"openmpi-4.1", "openmpi-4.0", NULL};
    static const Threshold choices[] = {{"collectives.selector", NULL, flat},
                                        {"collectives.selector", NULL, every}};
    const Threshold *rules = NULL;
    for (guint i = 0; i < all->len; i++) {
        const TimingSeries *series = all->pdata[i];
        if (!test_is_paired(series->test) && strcmp(series->test, "shift") != 0 && !series->algorithm &&
            rules != &choices[1])
            rules = &choices[shape_spans_nodes(series->shape) && shape_shares_nodes(series->shape)];
    }
    return rules;
}

/* Whether NCCL enables LL128 depends on the way to the adapters, so only a ring or a tree across nodes shows
 * it. */
static const Threshold *ll128_to_try(const GPtrArray *all)
{
    static const char *const flags[] = {"true", "false", NULL};
    static const Threshold ll128 = {"collectives.nccl_ll128", NULL, flags};
    static const char *const in_rings[] = {"allreduce", "allgather", "reduce_scatter",
                                           "bcast",     "reduce",    NULL};
    for (guint i = 0; i < all->len; i++) {
        const TimingSeries *series = all->pdata[i];
        if (shape_spans_nodes(series->shape) && g_strv_contains(in_rings, series->test))
            return &ll128;
    }
    return NULL;
}

/* Fits NCCL roughly on each guess, from the user's settings alone, and moves the best to the front. */
static bool rank_guesses(FitRequest nccl, GStrv given, Hardware *guesses, int n_guesses, GError **error)
{
    double least = INFINITY, loss;
    nccl.is_rough = true;
    for (int i = 0; n_guesses > 1 && i < n_guesses; i++) {
        g_autoptr(Settings) settings = settings_new(given, NULL);
        hardware_put(guesses[i], ORIGIN_FITTED, settings);
        nccl.link_bytes_per_s = hardware_link_bytes_per_s(guesses[i]);
        if (!fit_library(&nccl, settings, &loss, error))
            return false;
        if (loss < least) {
            least = loss;
            guesses[0] = guesses[i];
        }
    }
    return true;
}

static bool fit_all(const Measurements *measurements, GStrv given, const PlatformConfig *stated,
                    Settings *settings, GError **error)
{
    const GPtrArray *all = measurements->series;
    g_autoptr(GPtrArray) mpi_sample = sample_of(all, false, measurements->notes);
    g_autoptr(GPtrArray) nccl_sample = sample_of(all, true, measurements->notes);
    FitRequest mpi = {LIBRARY_MPI, mpi_sample, .rules = selectors_to_try(mpi_sample)},
               nccl = {LIBRARY_NCCL, nccl_sample, .rules = ll128_to_try(nccl_sample)};
    Hardware guesses[MOST_GUESSES];
    int n_guesses = hardware_guess(all, stated, settings, guesses);
    if (!rank_guesses(nccl, given, guesses, n_guesses, error))
        return false;
    hardware_put(guesses[0], n_guesses > 1 ? ORIGIN_FITTED : ORIGIN_ASSUMED, settings);
    mpi.link_bytes_per_s = nccl.link_bytes_per_s = hardware_link_bytes_per_s(guesses[0]);
    settings_put(settings, "platform.ranks_per_node", number_format(most_ranks_per_node(all)).text,
                 ORIGIN_ASSUMED, "the most in any run");
    settings_put(settings, "platform.intra_node_bandwidth", "200GB/s", ORIGIN_ASSUMED,
                 "the shm_ keys limit MPI inside a node");
    if (!mpi_sample->len) {
        settings_put(settings, "transport.stack", "nccl", ORIGIN_ASSUMED, "every run used NCCL");
        settings_put(settings, "collectives.selector", "nccl", ORIGIN_ASSUMED, "every run used NCCL");
    }
    return (!mpi_sample->len || fit_library(&mpi, settings, &(double){0}, error)) &&
           (!nccl_sample->len || fit_library(&nccl, settings, &(double){0}, error));
}

static GStrv as_arguments(const Settings *settings)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    settings_add_to(settings, builder);
    return g_strv_builder_end(builder);
}

static char *describe(const Measurements *measurements, const Settings *settings)
{
    g_autofree char *table = accuracy_table(measurements->series);
    g_autofree char *heading = g_strdup_printf(
        CALIBRATED_HEADING
        " %u measured points\n\n"
        "given: set by hand. fitted: the measurements depend on it. assumed: they do not show it.\n"
        "Keys that are not here keep their defaults; without `tree`, the fabric is non-blocking and fits the "
        "job.\n"
        "%s\nThe errors that remain on those points:\n%s",
        count_points(measurements->series),
        any_series(measurements->series, LIBRARY_NCCL) && !any_series(measurements->series, LIBRARY_MPI) ? ""
        : any_series(measurements->series, LIBRARY_NCCL)
            ? "For NCCL's costs, add --set transport.stack=nccl --set collectives.selector=nccl.\n"
            : "",
        table);
    return settings_to_yaml(settings, heading);
}

char *calibrate(Measurements *measurements, GStrv given, GError **error)
{
    g_autoptr(Settings) settings = settings_new(given, error);
    g_autoptr(Scenario) stated =
        settings ? scenario_load_platform(NULL, (const char *const *)given, error) : NULL;
    if (!stated || !drop_unsuited(measurements, error))
        return NULL;
    if (!fit_all(measurements, given, &stated->platform, settings, error))
        return NULL;
    g_auto(GStrv) arguments = as_arguments(settings);
    if (!predict_points(NULL, arguments, measurements->series, error))
        return NULL;
    return describe(measurements, settings);
}
