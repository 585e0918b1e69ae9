/* The keys of a scenario, in from a document. */
#pragma once

#include "sim/scenario/scenario.h"

/* Checks each value alone, and leaves the program as it was typed. */
Scenario *sections_read(const Doc *root, GError **error);
