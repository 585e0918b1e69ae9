/* The lanes of one ring collective, when they leap: all stop at one round and go on at a later one, at the
 * times that the messages between would have taken. Other traffic on their links, or a fault, ends the leap
 * where it is. A kind of convoy decides when to watch rounds that run message by message, and when to leap.
 */
#pragma once

#include "sim/mpi/messages/executor.h"
#include "sim/mpi/messages/shortcuts/ring_pace.h"

typedef enum { CONVOY_RUNNING, CONVOY_WATCHING, CONVOY_GATHERING, CONVOY_LEAPING } ConvoyPhase;

typedef struct {
    void (*watched)(Convoy *convoy, const Execution *any); /* every lane is through the watched rounds */
    void (*landed)(Convoy *convoy, const Execution *any);
    void (*clear)(Convoy *convoy);
} ConvoyKind;

typedef struct {
    Timer wake;
    Lane *lane; /* while it is held */
    Convoy *convoy;
    Passage last_incoming;
    bool is_moving;
} Member;

/* A kind embeds it as its first member. */
struct Convoy {
    const ConvoyKind *kind;
    Tenant *tenant;
    ConvoyPhase phase;
    bool abandoned;
    int n_members; /* lane l of rank r is member l * size + r */
    int n_counted; /* lanes that are through the watched rounds, or have stopped */
    int leader_round;
    Member *members;
    Stride *start, *strides;

    Watch *watches;
    int first_watched, n_watched, n_sampled;
    double watched_since_s;

    const Pace *paces;
    bool paces_vary; /* there are paces for each round, not one set for all */
    int from_round, to_round;
    Timer deadline;
};

/* Zeroed but for the Convoy, which the execution's meeting owns. */
void *convoy_new(const ConvoyKind *kind, size_t size_bytes, const Execution *execution, Tenant *tenant);

/* The tenant samples the flows of the first `n_sampled` watched rounds. */
void convoy_watch(Convoy *convoy, int first_round, int n_rounds, int n_sampled);
bool convoy_was_left_alone(const Convoy *convoy);

/* No lane may have started `from_round`. Borrows `paces`. The leap is called off unless it has begun by
 * `latest_s`, so that it ends before a fault. */
void convoy_leap(Convoy *convoy, int from_round, int to_round, const Pace *paces, bool paces_vary,
                 double latest_s);

typedef struct {
    double first_s, last_s;
} Spread;

/* Of the `ready_s` in `strides`. */
Spread convoy_spread(const Convoy *convoy);

/* Cuts a leap short, or calls off one that has not begun. */
void convoy_disturb(Convoy *convoy);

/* The executor's side. Between two rounds: true if the lane must wait for lane_resume. */
bool convoy_holds(Lane *lane);

/* A post of the lane's present round is about to open, or has ended. */
void convoy_mark(const Lane *lane, Post *post, const Step *step);
void convoy_note_done(const Lane *lane, const Post *post);

/* The execution is given up. */
void convoy_leave(Execution *execution);
