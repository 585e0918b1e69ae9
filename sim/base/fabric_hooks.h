/* What a fault can do to the fabric. */
#pragma once

#include "sim/base/cause.h"
#include "sim/base/part.h"

#include <gsl/gsl_rng.h>
#include <stdbool.h>

/* Zero means no effect. The impairments of overlapping faults combine, and each acts once on a path, however
 * many of its links it has struck. */
typedef struct {
    bool down;
    bool border_only;        /* it strikes the links between the nodes under the part and the others */
    bool stops_manager;      /* it strikes the subnet manager, and no link */
    double add_latency_s;    /* one way */
    double jitter_s;         /* the mean of a further, exponential delay */
    int lanes;               /* at most */
    double lane_bytes_per_s; /* at most */
    double bandwidth_share;  /* of what lanes and speed leave */
    double swallowed_share;  /* of the destinations, whose packets vanish while the link stays up */
    double packet_loss;      /* the chance for each packet */
    double bit_error_rate;   /* after error correction */
    double drain_share;      /* of its links' rate, at which a node takes packets in; their senders stall */
    int cross_flows;         /* of another tenant */
    double cross_share;      /* of a link's rate, that each of them wants */
    gsl_rng *random;         /* borrowed, for what is left to chance */
} Impairment;

typedef struct {
    void *self;
    /* Impairs a link, a switch, an adapter, a node's adapters or the whole fabric, until `mend`. The cause
     * must last as long as the fabric: a link stays out of use for a while after it is mended. */
    void (*impair)(void *self, Cause *cause, Part part, const Impairment *impairment);
    void (*mend)(void *self, Cause *cause);
} FabricHooks;
