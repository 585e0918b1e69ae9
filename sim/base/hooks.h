/* All that a fault can do. The engine and a live run each fill in the tables. */
#pragma once

#include "sim/base/fabric_hooks.h"
#include "sim/base/job_hooks.h"

typedef struct {
    FabricHooks fabric;
    JobHooks job;
} Hooks;
