/* Notices, one iteration at a time, that iterations have become slower or faster. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    CHANGES_BY_WINDOW,        /* an iteration is 10% off the median of the ten before it */
    CHANGES_BY_BOCD,          /* Bayesian online change-point detection */
    CHANGES_BY_VERIFIED_BOCD, /* the same, less changes of under 10%, as in FALCON */
    N_CHANGE_METHODS
} ChangeMethod;

/* NULL-terminated. */
extern const char *const change_method_names[];

typedef struct {
    int first;                /* the first iteration after it, counted from 0 */
    double before_s, after_s; /* medians */
} Change;

typedef struct ChangeDetector ChangeDetector;

ChangeDetector *change_detector_new(ChangeMethod method);
void change_detector_free(ChangeDetector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeDetector, change_detector_free)

/* True if this iteration reveals a change. */
bool change_detector_add(ChangeDetector *detector, double iteration_s, Change *change);
