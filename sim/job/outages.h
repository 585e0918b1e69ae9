/* Where the time of a job goes when it is not getting on. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* The job stands still in the first four. */
typedef enum { PHASE_STALL, PHASE_DETECTION, PHASE_RESTART, PHASE_RELOAD, PHASE_REPEAT, PHASE_WORK } Phase;

#define OUTAGE_COLUMNS "stall_s,detection_s,restart_s,reload_s,repeat_s"

/* From a fault until the highest earlier step is passed. It takes in the faults that come meanwhile. */
typedef struct {
    double fault_s; /* NAN if there is none */
    double spent_s[PHASE_WORK];
} Outage;

typedef struct {
    Phase phase; /* never PHASE_REPEAT: work is found to be lost only afterwards */
    double since_s, up_since_s;
    Outage open;
    double step_to_pass; /* NAN if there has been no step */
    double spent_s[PHASE_WORK];
    GArray *milestones; /* of the steps that are kept */
    int n_recoveries;
    double recovery_s, longest_recovery_s;
} Outages;

void outages_init(Outages *outages);
void outages_clear(Outages *outages);

/* Opens an outage, unless one is open, for a fault that began at `fault_s` when the job had come to `step`.
 */
void outages_open(Outages *outages, double fault_s, double step);

/* `time_s` may be past, back to the start of the present phase. A stall that leads to detection was part of
 * it. */
void outages_enter(Outages *outages, Phase phase, double time_s);

/* The job has been at work until `time_s`, in spite of the present stall. */
void outages_work_through_stall(Outages *outages, double time_s);

/* The job had done `step` at `time_s`. */
void outages_mark(Outages *outages, double step, double time_s);

/* It spent this long on a checkpoint after that. */
void outages_add_checkpoint(Outages *outages, double duration_s);

/* It goes on after `step`, at the start of the present phase: the work since then is lost. */
void outages_go_back(Outages *outages, double step);

/* True if this step closes the open outage, which is then in `closed`. INFINITY stands for the job's end. */
bool outages_reach_step(Outages *outages, double time_s, double step, Outage *closed);

/* Adds `availability`, `outages`, `down_s`, the time of each phase and the recovery times. */
void outages_summarise(const Outages *outages, double end_s, json_t *summary);
