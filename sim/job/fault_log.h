/* The ground truth: faults.csv. */
#pragma once

#include "sim/base/record.h"
#include "sim/scenario/scenario.h"

#include <jansson.h>

typedef struct FaultLog FaultLog;

FaultLog *fault_log_new(const char *folder);
void fault_log_free(FaultLog *log);

/* Takes a RECORD_FAULT_START, _END or _HITS. */
void fault_log_take(FaultLog *log, const Record *record);

/* Writes the file anew if it has changed, since a row's end and hits come later than its start. */
bool fault_log_flush(FaultLog *log, GError **error);

/* When the last fault to start by `time_s` did; NAN if none had. */
double fault_log_last_start_s(const FaultLog *log, double time_s);

/* Writes replay.yaml, if any fault has started: the scenario with just those faults, each spelt out. */
bool fault_log_write_replay(const FaultLog *log, const Scenario *scenario, const char *folder,
                            GError **error);

/* Adds `faults` and `fault_hits`, and warns of faults that touched nothing. */
void fault_log_summarise(const FaultLog *log, const Scenario *scenario, json_t *summary);
