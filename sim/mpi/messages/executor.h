/* Runs one rank's part of a schedule from events, without waking the rank. */
#pragma once

#include "sim/mpi/datatype/reduction.h"
#include "sim/mpi/messages/meeting.h"
#include "sim/mpi/messages/request.h"

typedef struct Execution Execution;
typedef struct Convoy Convoy;
typedef struct RepeatedCall RepeatedCall;

typedef struct {
    Post post;
    struct Lane *lane;
} LanePost;

typedef struct Lane {
    Execution *execution;
    int index;
    int next_round;
    int n_open;
    Round round;
    LanePost *posts;
    int n_posts, posts_room;
    LanePost pair[2]; /* serves as `posts` for most rounds */
} Lane;

/* Its owner sets the fields down to `finished`, and zeroes the rest. */
struct Execution {
    Request *request;
    Rank *rank;
    Meeting *meeting;
    Collective call;
    const Algorithm *algorithm;
    Reduction reduction;
    bool carries; /* else the steps are timed but touch nothing */
    bool in_place;
    struct Tap *tap;             /* NULL unless a fault wants one of its messages */
    char *buffers[BUFFER_COUNT]; /* but for the scratch */
    void (*finished)(Execution *execution, int error);

    Convoy *convoy;
    RepeatedCall *repeated; /* that watches or holds it */
    Tenancy tenancy;
    Lane *lanes;
    int n_lanes, n_running;
    bool stopped;
    Lane only_lane;
};

void execution_start(Execution *execution);
void execution_withdraw(Execution *execution);
void execution_clear(Execution *execution);
void execution_describe(const Execution *execution, GString *text);

/* NULL unless the execution carries data. */
static inline char *execution_address(const Execution *execution, Place place)
{
    char *buffer = execution->buffers[place.buffer];
    return execution->carries && buffer ? buffer + place.offset * (ptrdiff_t)execution->call.element_bytes
                                        : NULL;
}

/* Begins the first round, after a repeated call has held the execution. */
void execution_run(Execution *execution);

/* Both pass over a send or a receive. */
double execution_local_step_s(const Execution *execution, const Step *step);
void execution_run_local_step(const Execution *execution, const Step *step);

/* What a message of `count` elements does to the data. */
void execution_copy_message(const Execution *receiver, Place to, const Execution *sender, Place from,
                            size_t count);

/* False if the lane ends before that round. */
bool lane_load_round(Lane *lane, int index);

/* The copies and reductions of the loaded round. Returns the time that they take. */
double lane_run_local_steps(const Lane *lane);

/* Goes on with `next_round`, after a convoy has held the lane. */
void lane_resume(Lane *lane);
