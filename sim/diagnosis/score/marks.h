/* One detector's answer for one run, held against the truth. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum { MOST_TRUE_FAULTS = 2 };

typedef struct {
    int n_faults;                                                    /* that touched the job */
    int n_started;                                                   /* those, and after them the rest */
    const char *kinds[MOST_TRUE_FAULTS], *targets[MOST_TRUE_FAULTS]; /* interned */
    double start_s;
    double slowdown;  /* of the mean step from then on; NAN if the job had no fault or did not end */
    double variation; /* of the steps before it: their deviation over their mean */
} Truth;

bool truth_read(const char *folder, bool is_finished, Truth *truth, GError **error);

/* Each is 1 or 0, or NAN where it does not apply, so that a score is a mean. */
typedef enum {
    MARK_FALSE_ALARM,
    MARK_PRECISION,
    MARK_RECALL,
    MARK_SLOWDOWN_ACCURACY,
    MARK_FIRST_RIGHT,
    MARK_KIND_RIGHT,
    MARK_BOTH_IN_THREE,
    MARK_ALL_RIGHT,
    MARK_DELAY,       /* these two are seconds, */
    MARK_START_ERROR, /* and their score is a median */
    N_MARKS
} Mark;

extern const char *const mark_names[N_MARKS];

/* `suspects` are as `faultline diagnose --json` gives them. Those without a target are only alarms. */
void marks_give(const Truth *truth, const json_t *suspects, bool names_targets, double marks[N_MARKS]);
