/* What calibration may change. Each is a key of the model with a physical meaning. */
#pragma once

#include "sim/calibration/measurements.h"

typedef enum { KNOB_TIME, KNOB_BYTES, KNOB_RATE, KNOB_LINK_RATE, KNOB_FACTOR, KNOB_SHARE } KnobKind;

/* A number that the fit moves freely. */
typedef struct {
    const char *key;
    KnobKind kind;
    bool (*matters_to)(Shape shape); /* NULL: to every shape */
    double usual;                    /* 0: the stack's default */
    bool usual_of_link; /* a limit that starts just under a link's rate, where the fit can feel it */
    bool is_well_known; /* NCCL's own figure, which it takes more evidence to move */
} Dial;

/* One of a few values, in order. */
typedef struct {
    const char *key;
    bool (*matters_to)(Shape shape);
    const char *const *values; /* NULL-terminated */
    int usual;
} Threshold;

/* Both end with {0}. */
const Dial *dials_of(Library library);
const Threshold *thresholds_of(Library library);

bool shape_spans_nodes(Shape shape);
bool shape_shares_nodes(Shape shape);

double dial_usual(const Dial *dial, double link_bytes_per_s);

/* The logarithm of what a value costs: a rate's inverse, or a time itself. */
double dial_cost(const Dial *dial, double value);
double dial_value(const Dial *dial, double cost);

/* To four digits, with its unit. The caller frees it. */
char *dial_format(const Dial *dial, double cost);
