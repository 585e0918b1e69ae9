/* The time for which a job stands still, and the time that it takes to catch up afterwards. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    double down_since_s; /* NAN while the job runs */
    double up_since_s;
    double down_s;
    double fault_s;      /* the start of the recovery that is under way; NAN if none is */
    double step_to_pass; /* NAN if there has been no step */
    int n_recoveries;
    double recovery_s, longest_recovery_s;
} Outages;

Outages outages_none(void);

/* The job stands still from `time_s`, which may be past, through a fault that began at `fault_s`. */
void outages_begin(Outages *outages, double time_s, double fault_s, double step);
void outages_end(Outages *outages, double time_s);

/* If this step completes a recovery, returns how long that took; else NAN. INFINITY stands for the job's end.
 */
double outages_reach_step(Outages *outages, double time_s, double step);

/* Adds `availability`, `outages`, `down_s` and the recovery times. */
void outages_summarise(Outages *outages, double end_s, bool is_finished, json_t *summary);
