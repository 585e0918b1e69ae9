/* Lasting flows of another tenant. An incast that overloads its node also stalls the links that feed it.
 * Omits: congestion control and service levels. */
#include "fault-models/network/impair.h"
#include "sim/base/error.h"

enum { MOST_FLOWS_PER_ADAPTER = 16 };

typedef struct {
    int flows;
    double load;
} Congestion;

static const Param params[] = {
    {"flows", PARAM_INT, offsetof(Congestion, flows), "3", .min = 1, .max = 1024,
     .help = "How many there are: each way on each link, or towards each adapter"},
    {"load", PARAM_REAL, offsetof(Congestion, load), "1", .min = 1e-6, .max = 1,
     .help = "The share of a link's rate that each wants"},
    {0},
};

static bool check(const FaultSpec *spec, GError **error)
{
    bool has_target = false;
    for (int kind = 0; kind < PART_KIND_COUNT; kind++)
        has_target |= spec->target_names[kind] != NULL;
    if (!has_target && ((const Congestion *)spec->config)->flows > MOST_FLOWS_PER_ADAPTER)
        return error_bad_input(error,
                               "congestion of the whole fabric takes at most %d flows for each adapter",
                               MOST_FLOWS_PER_ADAPTER);
    return true;
}

static void begin(Fault *fault, const Hooks *hooks)
{
    const Congestion *config = fault->config;
    bool is_incast = (fault->target.kind == PART_NODE || fault->target.kind == PART_HCA) &&
                     config->flows * config->load > 1;
    impair_target(fault, hooks,
                  (Impairment){.cross_flows = config->flows,
                               .cross_share = config->load,
                               .drain_share = is_incast ? 1 : 0});
}

const FaultModel fault_congestion = {
    .name = "congestion",
    .help = "Another tenant's flows share a link, a switch or the fabric, or converge on a node (incast)",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(Congestion),
    .check = check,
    .begin = begin,
    .end = mend_target,
};
