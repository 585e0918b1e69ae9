/* A platform's parts, as faults look them up. */
#pragma once

#include "fault-models/fault.h"
#include "sim/fabric/platform.h"

/* Borrows `platform`. */
PartNames platform_part_names(const Platform *platform);
