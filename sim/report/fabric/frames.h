/* The load and the trouble on each line of a map, over time. */
#pragma once

#include "sim/fabric/platform.h"
#include "sim/report/fabric/map.h"
#include "sim/report/run_view.h"

/* From the mildest to the worst. */
typedef enum { TROUBLE_NONE, TROUBLE_NARROWED, TROUBLE_ERRORS, TROUBLE_DOWN, TROUBLE_COUNT } Trouble;

typedef struct {
    double bytes; /* in the busier direction of the line's busiest link */
    Trouble trouble;
} Cell;

/* The time between two samples of ports.csv; several, where they are close together. */
typedef struct {
    double from_s, to_s;
    Cell *cells;      /* for each line */
    GPtrArray *notes; /* the first few troubles, in words */
    bool is_partial;  /* ports.csv left out quiet ports */
} Frame;

/* An array of Frame. Load, errors and rates come from ports.csv, and outages from the run's faults. */
GArray *frames_read(const RunView *run, const Platform *platform, const FabricMap *map, GError **error);
