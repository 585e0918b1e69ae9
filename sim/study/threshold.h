/* Finds by bisection the value of one key at which a goal comes to be reached. */
#pragma once

#include "sim/study/trials.h"

/* `setting` is "dotted.key=a..b". Sets `key`, `reached_at` and `not_reached_at` in `finding`, and `edge` to
 * the run at `reached_at`. False if both ends fare alike, in which case only one of the two is set. */
bool threshold_find(Trials *trials, const char *setting, json_t *finding, Trial *edge);
