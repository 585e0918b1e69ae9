#include "sim/study/profile/battery.h"

#include <stddef.h>

const Ordeal battery[] = {
    {"uplink down", "link-down", AIM_UPLINK, "for", {"100ms", "2s", "60s"}},
    {"node cut off", "link-down", AIM_NODE, "for", {"100ms", "2s", "60s"}},
    {"narrowed links", "link-degrade", AIM_NODE, "share", {"0.5", "0.25", "0.01"}, .is_windowed = true},
    {"packet loss", "packet-loss", AIM_NODE, "rate", {"1e-4", "1e-3", "1e-2"}, .is_windowed = true},
    {"latency spike", "latency-spike", AIM_NODE, "add", {"100us", "1ms", "10ms"}, .is_windowed = true},
    {"incast", "congestion", AIM_NODE, "flows", {"1", "3", "7"}, .is_windowed = true},
    {"straggler", "straggler", AIM_NODE, "slowdown", {"1.2", "2", "5"}, .is_windowed = true},
    {"frozen rank", "rank-freeze", AIM_RANK, "for", {"100ms", "2s", "20s"}},
    {"one bit flip", "bit-flip", AIM_RANK, "bit", {"0", "23", "30"}, .needs_payload = true},
    {"wrong values",
     "wrong-values",
     AIM_RANK,
     "share",
     {"1e-4", "1e-2", "1"},
     .is_windowed = true,
     .needs_payload = true,
     .more_keys = "factor: -100"},
    {"one NaN", "nan-data", AIM_RANK, NULL, {""}, .needs_payload = true},
    {"one lost message", "message-drop", AIM_RANK, NULL, {""}},
    {"node crash", "node-crash", AIM_NODE, "recovery.policy", {"shrink", "restart", "none"}},
    {0}};
