/* The job's progress from step to step, across attempts. Times and numbers are NAN until they are known. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double time_s;
    int step;
    int rank;          /* that printed it */
    double sent_bytes; /* so far in this attempt */
    bool is_inferred;
} StepEnd;

/* The stretch since the last step that was reported. */
typedef struct {
    double step_time_s;
    double comm_bytes_per_s;
} StepRate;

typedef struct {
    StepEnd last;
    double current;   /* the step last reported */
    double before_s;  /* when the step before that was */
    double first;     /* the first step ever reported */
    double stride;    /* between reports */
    double resumed;   /* the step after which the job last went on */
    double earlier;   /* the steps of past epochs, if the counter starts again with each */
    double inherited; /* the steps of a checkpoint that the first attempt found */
    double lost;
    bool may_go_back; /* after a start or a shrink, until a step shows where the job went on */
    GArray *step_times_s;
} Steps;

void steps_init(Steps *steps);
void steps_clear(Steps *steps);

void steps_start_attempt(Steps *steps, double time_s);

/* For a line that names a step and holds no metric. */
static inline bool steps_tells_where_it_resumes(const char *line)
{
    return g_regex_match_simple("resum|restor|start|load|continu", line, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The program has said after which step it goes on. */
void steps_resume_at(Steps *steps, const StepEnd *end);

/* False if the step has been reported already. */
bool steps_end(Steps *steps, const StepEnd *end, StepRate *rate);

/* The step last reported, as a counter that never starts again would have it. */
static inline double steps_position(const Steps *steps)
{
    return steps->earlier + steps->current;
}

/* The steps done and kept; numbering may start at 0 or at 1. */
double steps_count(const Steps *steps);

/* The median time of a step so far. */
double steps_usual_time_s(Steps *steps);
