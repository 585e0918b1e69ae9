/* The subnet manager hears of a link's change by a trap or a periodic sweep. A sweep then takes dead links
 * out of the routes and activates trained ones, as they were when it began. */
#pragma once

#include "sim/fabric/running/state.h"

void manager_init(Fabric *fabric);
void manager_clear(Fabric *fabric);

void manager_trap(Fabric *fabric, int link);

/* A cause stops the manager in charge, until it is released. */
void manager_stop(Fabric *fabric, Cause *cause);
void manager_release(Fabric *fabric, Cause *cause);

/* Takes a link out of the routes, and records a reroute if the job's traffic waits for it. */
void manager_route_around(Fabric *fabric, int link);

/* Records, once an outage, that the job's traffic goes around a link. */
void manager_tell_reroute(Fabric *fabric, int link);
