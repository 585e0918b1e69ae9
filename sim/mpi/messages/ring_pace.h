/* The times of a ring's steady rounds, as a recurrence fitted to a few rounds that ran message by message. */
#pragma once

#include "sim/mpi/messages/mail.h"

enum { WATCHED_ROUNDS = 4 };

/* One lane in the watched rounds. */
typedef struct {
    int previous, next;                 /* the lanes that it hears from and sends to */
    double ready_s[WATCHED_ROUNDS + 1]; /* when its rank was free to start each round */
    double sent_s[WATCHED_ROUNDS], received_s[WATCHED_ROUNDS];
    Passage incoming[WATCHED_ROUNDS];
} Watch;

/* What a lane's round costs. The first four are those of its incoming message. */
typedef struct {
    double send_s, wire_s, flight_s; /* until the receiver hears of it */
    double fetch_s;                  /* from the match until it has the data */
    double local_s;
    int previous, next;
    bool send_waits; /* for the receiver */
} Pace;

/* A lane between two rounds. */
typedef struct {
    double ready_s;
    double link_free_s; /* of its incoming connection */
    double received_s;
} Stride;

/* False if the watched rounds differ among themselves, as they do while traffic contends or settles. */
bool ring_pace_fit(const Watch *watches, int n_lanes, Pace *paces);

/* Moves every lane one round on. */
void ring_pace_step(const Pace *paces, int n_lanes, Stride *strides);

/* When a lane must start its next round for its message to take its turn on the connection. */
static inline double ring_pace_start_s(const Pace *paces, const Stride *strides, int lane)
{
    int next = paces[lane].next;
    return MAX(strides[lane].ready_s, strides[next].link_free_s - paces[next].send_s);
}
