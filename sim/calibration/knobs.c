#include "sim/calibration/knobs.h"

#include "sim/base/units.h"
#include "sim/transport/config.h"

#include <math.h>
#include <string.h>

bool shape_spans_nodes(Shape shape)
{
    return shape.nodes > 1;
}

bool shape_shares_nodes(Shape shape)
{
    return shape.ranks_per_node > 1;
}

static const Dial mpi_dials[] = {
    {"platform.link_bandwidth", KNOB_LINK_RATE, shape_spans_nodes},
    {"transport.send_overhead", KNOB_TIME, shape_spans_nodes},
    {"transport.receive_overhead", KNOB_TIME, shape_spans_nodes},
    {"transport.least_message_size", KNOB_BYTES, shape_spans_nodes, 64},
    {"transport.buffer_overhead", KNOB_TIME, shape_spans_nodes},
    {"transport.pack_rate", KNOB_RATE, shape_spans_nodes},
    {"transport.unpack_rate", KNOB_RATE, shape_spans_nodes},
    {"transport.eager_rate", KNOB_RATE, shape_spans_nodes, .usual_of_link = true},
    {"transport.rendezvous_overhead", KNOB_TIME, shape_spans_nodes},
    {"transport.shm_send_overhead", KNOB_TIME, shape_shares_nodes},
    {"transport.shm_receive_overhead", KNOB_TIME, shape_shares_nodes},
    {"transport.shm_buffer_overhead", KNOB_TIME, shape_shares_nodes},
    {"transport.shm_pack_rate", KNOB_RATE, shape_shares_nodes},
    {"transport.shm_unpack_rate", KNOB_RATE, shape_shares_nodes},
    {"transport.shm_eager_rate", KNOB_RATE, shape_shares_nodes, 8e9},
    {"transport.shm_rendezvous_overhead", KNOB_TIME, shape_shares_nodes},
    {"transport.shm_rendezvous_rate", KNOB_RATE, shape_shares_nodes, 8e9},
    {"transport.shm_node_rate", KNOB_RATE, shape_shares_nodes, 30e9},
    {"transport.call_overhead", KNOB_TIME},
    {"transport.reduce_overhead", KNOB_TIME},
    {"transport.copy_rate", KNOB_RATE},
    {"transport.reduce_rate", KNOB_RATE},
    {"transport.uncached_slowdown", KNOB_FACTOR, NULL, 1.3},
    {0},
};

static const Dial nccl_dials[] = {
    {"transport.nccl_link_share", KNOB_SHARE, shape_spans_nodes, 0.9},
    {"platform.intra_node_bandwidth", KNOB_RATE, shape_shares_nodes, 200e9},
    {"transport.nccl_p2p_rate", KNOB_RATE, shape_spans_nodes, 12e9},
    {"transport.nccl_launch", KNOB_TIME},
    {"transport.nccl_simple_latency", KNOB_TIME, shape_spans_nodes, .is_well_known = true},
    {"transport.nccl_ll_latency", KNOB_TIME, shape_spans_nodes, .is_well_known = true},
    {"transport.nccl_ll128_latency", KNOB_TIME, shape_spans_nodes, .is_well_known = true},
    {"transport.nccl_simple_rate", KNOB_RATE, shape_spans_nodes},
    {"transport.nccl_ll_rate", KNOB_RATE, shape_spans_nodes},
    {"transport.nccl_ll128_rate", KNOB_RATE, shape_spans_nodes},
    {"transport.nccl_nvlink_simple_latency", KNOB_TIME, shape_shares_nodes, .is_well_known = true},
    {"transport.nccl_nvlink_ll_latency", KNOB_TIME, shape_shares_nodes, .is_well_known = true},
    {"transport.nccl_nvlink_ll128_latency", KNOB_TIME, shape_shares_nodes, .is_well_known = true},
    {"transport.nccl_nvlink_simple_rate", KNOB_RATE, shape_shares_nodes},
    {"transport.nccl_nvlink_ll_rate", KNOB_RATE, shape_shares_nodes},
    {"transport.nccl_nvlink_ll128_rate", KNOB_RATE, shape_shares_nodes},
    {0},
};

static const char *const eager_limits[] = {"1KiB",  "2KiB",  "4KiB",   "8KiB",   "16KiB",
                                           "32KiB", "64KiB", "128KiB", "256KiB", NULL};
static const char *const inline_limits[] = {"16B", "32B", "64B", "128B", "256B", "512B", NULL};
static const char *const cache_sizes[] = {"256KiB", "1MiB", "4MiB", "16MiB", NULL};

static const Threshold mpi_thresholds[] = {
    {"transport.eager_limit", shape_spans_nodes, eager_limits, 4},
    {"transport.inline_limit", shape_spans_nodes, inline_limits, 3},
    {"transport.shm_eager_limit", shape_shares_nodes, eager_limits, 3},
    {"transport.shm_inline_limit", shape_shares_nodes, inline_limits, 2},
    {"transport.cache_size", NULL, cache_sizes, 1},
    {0},
};

static const Threshold nccl_thresholds[] = {{0}};

const Dial *dials_of(Library library)
{
    return library == LIBRARY_NCCL ? nccl_dials : mpi_dials;
}

const Threshold *thresholds_of(Library library)
{
    return library == LIBRARY_NCCL ? nccl_thresholds : mpi_thresholds;
}

double dial_usual(const Dial *dial, double link_bytes_per_s)
{
    if (dial->kind == KNOB_LINK_RATE)
        return 0.97 * link_bytes_per_s;
    if (dial->usual_of_link)
        return 0.85 * link_bytes_per_s;
    if (dial->usual > 0)
        return dial->usual;
    TransportConfig unset;
    params_init(transport_params, &unset);
    TransportConfig defaults = transport_config_resolve(&unset);
    return G_STRUCT_MEMBER(double, &defaults,
                           params_find(transport_params, strchr(dial->key, '.') + 1)->offset);
}

static int sign_of(const Dial *dial)
{
    return dial->kind == KNOB_TIME || dial->kind == KNOB_BYTES || dial->kind == KNOB_FACTOR ? 1 : -1;
}

double dial_cost(const Dial *dial, double value)
{
    return sign_of(dial) * log(value);
}

double dial_value(const Dial *dial, double cost)
{
    return exp(sign_of(dial) * cost);
}

char *dial_format(const Dial *dial, double cost)
{
    if (dial->kind == KNOB_BYTES)
        return g_strdup_printf("%.0fB", dial_value(dial, cost));
    bool is_rate = dial->kind == KNOB_RATE || dial->kind == KNOB_LINK_RATE;
    double scale = dial->kind == KNOB_TIME ? 1e6 : is_rate ? 1e-9 : 1;
    const char *unit = dial->kind == KNOB_TIME ? "us" : is_rate ? "GB/s" : "";
    return g_strconcat(number_format_digits(dial_value(dial, cost) * scale, 4).text, unit, NULL);
}
