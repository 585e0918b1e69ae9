/* Frozen ranks: their compute stands still, and they take no note of messages that end. */
#pragma once

#include "sim/base/job_hooks.h"

/* Adds `freeze` to the hooks, and lets `release` thaw. */
JobHooks freezer_extend(JobHooks hooks);
