/* The standard faults of a vulnerability profile, each at rising severity. */
#pragma once

#include <stdbool.h>

typedef enum { AIM_UPLINK, AIM_NODE, AIM_RANK, AIM_COUNT } Aim;

enum { MOST_SEVERITIES = 3 };

typedef struct {
    const char *name, *kind;
    Aim aim;
    const char *key; /* of the fault, or dotted, of the scenario; NULL if there is one severity */
    const char *values[MOST_SEVERITIES + 1];
    bool is_windowed; /* it lasts a third of the healthy run */
    bool needs_payload;
    const char *more_keys; /* as in a YAML map; may be NULL */
} Ordeal;

/* Ends with {0}. */
extern const Ordeal battery[];
