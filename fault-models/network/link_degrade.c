/* A link stays up with fewer lanes or at an older speed. Routes do not change: OpenSM's engines count hops.
 * Omits: the outage in which a real link retrains; add a link-down for that. */
#include "fault-models/network/impair.h"
#include "sim/base/error.h"
#include "sim/base/link_rate.h"

#include <math.h>

typedef struct {
    int width;
    int speed;
    double share;
} LinkDegrade;

static const char *const width_names[] = {"1x", "2x", "4x", "8x", NULL};

static const Param params[] = {
    {"width", PARAM_CHOICE, offsetof(LinkDegrade, width), .choices = width_names,
     .help = "The lanes that are left"},
    {"speed", PARAM_CHOICE, offsetof(LinkDegrade, speed), .choices = generation_names,
     .help = "The speed that it falls back to"},
    {"share", PARAM_REAL, offsetof(LinkDegrade, share), .min = 1e-6, .max = 1,
     .help = "The share of its bandwidth that is left"},
    {0},
};

static bool check(const FaultSpec *spec, GError **error)
{
    const LinkDegrade *degrade = spec->config;
    if (degrade->width == PARAM_UNSET && degrade->speed == PARAM_UNSET && isnan(degrade->share))
        return error_bad_input(error, "link-degrade needs a width, a speed or a share, such as width=1x");
    return true;
}

static void begin(Fault *fault, const Hooks *hooks)
{
    const LinkDegrade *degrade = fault->config;
    Impairment impairment = {0};
    if (degrade->width != PARAM_UNSET)
        impairment.lanes = 1 << degrade->width;
    if (degrade->speed != PARAM_UNSET)
        impairment.lane_bytes_per_s = generation_lane_bytes_per_s((Generation)degrade->speed);
    if (!isnan(degrade->share))
        impairment.bandwidth_share = degrade->share;
    impair_target(fault, hooks, impairment);
}

const FaultModel fault_link_degrade = {
    .name = "link-degrade",
    .help = "A link runs at a lower width or speed",
    .targets = ANY_NETWORK_PART | TARGET(PART_FABRIC),
    .params = params,
    .config_size = sizeof(LinkDegrade),
    .check = check,
    .begin = begin,
    .end = mend_target,
};
