/* When a fault fires, other than by time: at a step, or at the nth matching call. */
#pragma once

#include "fault-models/tampering.h"
#include "sim/base/part.h"

#include <stdint.h>

/* Each is unset unless typed. */
typedef struct {
    int step;
    int call; /* a CallKind */
    int nth, every, times;
    double call_share;
    double min_size_bytes;
    int caller;
} Trigger;

bool trigger_counts_calls(const Trigger *trigger);

/* Whether a call counts. With no `call` given, those count that have the traits `needs`. */
bool trigger_matches(const Trigger *trigger, Part target, unsigned needs, const WatchedCall *call);

/* Whether the trigger selects its `n_matches`th matching call, `call_share` aside. */
bool trigger_selects(const Trigger *trigger, int64_t n_matches);
