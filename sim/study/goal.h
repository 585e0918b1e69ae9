/* What a search looks for, and how near a run comes to it. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    char *verdict;    /* or "unfinished"; NULL for a measure */
    char *measure;    /* NULL for a verdict */
    double direction; /* 1 if more of the measure is worse, -1 if less is */
    double target;    /* NAN: as much harm as can be found */
    double healthy;   /* the measure without the faults */
    double horizon_s;
} Goal;

/* A verdict, "unfinished", "NAME", "max:NAME", "min:NAME", "NAME>2" or "NAME<0.5". `goal` starts zeroed. */
bool goal_parse(const char *text, Goal *goal, GError **error);
void goal_clear(Goal *goal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Goal, goal_clear)

/* Takes its bearings from the run without the faults. With a `horizon_s` of NAN, it chooses one. */
bool goal_calibrate(Goal *goal, const json_t *healthy, double horizon_s, GError **error);

/* Whether it can be reached at all, or only approached. */
bool goal_is_definite(const Goal *goal);

typedef struct {
    bool is_reached;
    bool is_spoilt; /* the run failed in another way, which may hide the goal */
    double value;   /* of the measure; NAN for a verdict */
    double harm;    /* 0 for none; for a verdict, the slowdown serves as a lead */
} Score;

Score goal_score(const Goal *goal, const json_t *summary);
