#include "sim/calibration/hardware.h"

#include "sim/base/units.h"

#include <math.h>
#include <string.h>

#define MEASURING_SLACK 1.02

enum { STRIPES = 2, MOST_ADAPTERS = 1 << (MOST_GUESSES - 1) };

/* What leaves a node in one call, at the least or in NCCL's ring, for each byte of the point's size. */
static double outflow(const TimingSeries *series)
{
    double others = (series->shape.nodes - 1.0) / series->shape.nodes;
    if (strcmp(series->test, "ping-pong") == 0) /* pairs drift apart, and then use both directions */
        return fmax(1, series->shape.ranks_per_node / 2.0);
    if (test_is_paired(series->test))
        return series->shape.ranks_per_node;
    if (strcmp(series->test, "alltoall") == 0)
        return series->shape.ranks_per_node * others;
    if (strcmp(series->test, "allreduce") == 0)
        return series->library == LIBRARY_NCCL ? 2 - 2.0 / shape_ranks(series->shape) : 2 * others;
    return test_has_blocks(series->test) ? others : 1;
}

/* The highest rates at which data left a node; 0 where no run shows one. */
typedef struct {
    double node, nccl_node;
    double lone_mpi_rank, lone_gpu;
} Peaks;

static Peaks find_peaks(const GPtrArray *all)
{
    Peaks peaks = {0};
    for (guint i = 0; i < all->len; i++) {
        const TimingSeries *series = all->pdata[i];
        bool is_nccl = series->library == LIBRARY_NCCL;
        double *lone = is_nccl ? &peaks.lone_gpu : &peaks.lone_mpi_rank;
        for (guint j = 0; series->shape.nodes > 1 && j < series->points->len; j++) {
            double rate =
                outflow(series) * series_point(series, j)->bytes / series_point(series, j)->measured_s;
            peaks.node = fmax(peaks.node, rate);
            peaks.nccl_node = fmax(peaks.nccl_node, is_nccl ? rate : 0);
            *lone = fmax(*lone, series->shape.ranks_per_node == 1 ? rate : 0);
        }
    }
    return peaks;
}

int most_ranks_per_node(const GPtrArray *series)
{
    int most = 1;
    for (guint i = 0; i < series->len; i++)
        most = MAX(most, ((const TimingSeries *)series->pdata[i])->shape.ranks_per_node);
    return most;
}

double hardware_link_bytes_per_s(Hardware hardware)
{
    return USUAL_LANES * generation_lane_bytes_per_s(hardware.generation);
}

static bool can_carry(Hardware hardware, Peaks peaks)
{
    double link = MEASURING_SLACK * hardware_link_bytes_per_s(hardware);
    return peaks.node <= hardware.n_adapters * link && peaks.lone_gpu <= link &&
           peaks.lone_mpi_rank <= MIN(hardware.n_adapters, STRIPES) * link;
}

/* Runs of small messages alone show nothing of the links, which then keep their default. */
static Hardware with_slowest_links(int n_adapters, Generation usual, Peaks peaks)
{
    Hardware hardware = {n_adapters, GENERATION_SDR};
    if (peaks.node < hardware_link_bytes_per_s(hardware) / 2)
        return (Hardware){n_adapters, usual};
    while (hardware.generation < GENERATION_XDR && !can_carry(hardware, peaks))
        hardware.generation++;
    return hardware;
}

int hardware_guess(const GPtrArray *series, const PlatformConfig *given, const Settings *settings,
                   Hardware guesses[MOST_GUESSES])
{
    Peaks peaks = find_peaks(series);
    bool knows_rate = settings_is_given(settings, "platform.rate"),
         knows_number = given->hcas_per_node != PARAM_UNSET;
    int most = knows_number ? given->hcas_per_node : MOST_ADAPTERS, n_guesses = 0;
    for (int n = knows_number ? most : 1; n <= most; n *= 2) {
        Hardware guess = knows_rate ? (Hardware){n, given->rate} : with_slowest_links(n, given->rate, peaks);
        bool is_lone_gpu_too_slow = peaks.lone_gpu > 0 && peaks.nccl_node > 1.5 * n * peaks.lone_gpu;
        if (n < most && (!can_carry(guess, peaks) || is_lone_gpu_too_slow))
            continue;
        guesses[n_guesses++] = guess;
        if (peaks.nccl_node == 0 || peaks.lone_gpu > 0 || 2 * n > most_ranks_per_node(series))
            break;
    }
    return n_guesses;
}

void hardware_put(Hardware hardware, Origin origin, Settings *settings)
{
    settings_put(settings, "platform.hcas_per_node", number_format(hardware.n_adapters).text, origin,
                 origin == ORIGIN_ASSUMED ? "the fewest that carry the measured traffic" : NULL);
    settings_put(settings, "platform.rate", generation_names[hardware.generation], ORIGIN_ASSUMED,
                 "the slowest that carries the measured traffic");
}
