/* The times of a ring's rounds, as a recurrence fitted to rounds that ran message by message. */
#pragma once

#include "sim/mpi/messages/mail.h"

/* One lane in one round. Arrays of them hold all lanes of a round, then those of the next. */
typedef struct {
    int previous, next; /* the lanes that it hears from and sends to */
    int n_sends, n_receives;
    size_t sent_bytes;
    double posted_s, ready_s; /* when it began the round, and when its rank was free to send */
    double reply_s;           /* what the reply to its incoming message costs the rank */
    double sent_s, received_s;
    Passage incoming;
} Watch;

/* What a lane's round costs. The first four are those of its incoming message. */
typedef struct {
    double send_s, wire_s, flight_s; /* until the receiver hears of it */
    double fetch_s;                  /* from the match until it has the data */
    double reply_s, local_s;
    int previous, next;
    float sent_bytes;
    bool send_waits; /* for the receiver */
} Pace;

/* A lane between two rounds. */
typedef struct {
    double posted_s, ready_s;
    double link_free_s;        /* of its incoming connection */
    double free_s, received_s; /* within a step */
} Stride;

/* The pace of `n_rounds` rounds that should be alike; the watches also hold the `ready_s` of the round after
 * them. False if they differ, as they do while traffic contends. */
bool ring_pace_fit(const Watch *watches, int n_lanes, int n_rounds, Pace *paces);

/* No round takes longer, once every lane is ready for it. */
double ring_pace_longest_s(const Pace *paces, int n_lanes);

/* Moves every lane one round on. */
void ring_pace_step(const Pace *paces, int n_lanes, Stride *strides);
