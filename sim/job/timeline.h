/* Follows a job through its steps, stalls and restarts: throughput.csv and recovery.csv. */
#pragma once

#include "sim/base/csv.h"
#include "sim/job/fault_log.h"
#include "sim/job/outages.h"
#include "sim/job/steps.h"

#define RECOVERY_COLUMNS "time_s,attempt,event,target,detail," OUTAGE_COLUMNS

typedef struct {
    CsvWriter *throughput, *recovery;
    const FaultLog *faults;
    int attempt;
    Steps steps;
    Outages outages;
    double noticed_s; /* when the survivors last learnt of a failure */
    bool is_transfer_stalled, is_rank_stalled;
    int n_retries, n_reroutes, n_shrinks;
} Timeline;

/* Borrows all that it is given. */
void timeline_init(Timeline *timeline, CsvWriter *throughput, CsvWriter *recovery, const FaultLog *faults);
void timeline_clear(Timeline *timeline);

void timeline_start(Timeline *timeline, double time_s);
void timeline_event(Timeline *timeline, const Record *event);
void timeline_checkpoint(Timeline *timeline, double duration_s);
void timeline_step(Timeline *timeline, const StepEnd *end, double samples);

/* For a line that tells where the program goes on, such as "resumed from step 100". */
void timeline_resume_at(Timeline *timeline, const StepEnd *end);
void timeline_end_attempt(Timeline *timeline, const Record *end);

/* Writes the last rows. */
void timeline_finish(Timeline *timeline, double end_s);
void timeline_summarise(Timeline *timeline, double end_s, json_t *summary);
