/* shares.csv: each outcome's share of the injection points, over all and by call site, argument and bit. */
#pragma once

#include "sim/study/sensitivity/flips.h"

bool shares_write(const GArray *flips, const char *folder, GError **error);
