/* Looks for the few, small faults that reach a goal or come nearest to it. */
#pragma once

#include "sim/study/space.h"
#include "sim/study/trials.h"

enum { LARGEST_GROUP = 256 }; /* of faults in one run */

typedef struct {
    int most_faults;
    bool is_random; /* plain random sampling, to compare with */
    int seed;
} SearchOptions;

/* Adds `faults` and `runs_to_find` to `finding` and sets `best`; false if nothing reached the goal or did
 * harm. */
bool search_faults(Trials *trials, const Space *space, const SearchOptions *options, json_t *finding,
                   Trial *best);
