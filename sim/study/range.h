/* The values between two numbers or quantities, as in "10ms..20s". */
#pragma once

#include "sim/base/param.h"

typedef struct {
    ParamType type;
    double from, to; /* in either order */
} Range;

/* `text` holds "..". Both ends are checked against `param`, which must be numeric. */
bool range_parse(const Param *param, const char *text, Range *out, GError **error);

/* The value a share of the way along, to four digits, as a scenario takes it. A range that spans a factor of
 * ten or more is logarithmic. The caller frees it. */
char *range_at(const Range *range, double share);
