/* An inference service. Rank 0 is the front end: requests reach it in open loop, and it passes each to a
 * replica, which is a run of consecutive ranks. The replicas take the last ranks, so that they can align with
 * nodes. */
#pragma once

#include "options.h"

#include <stdint.h>

typedef struct {
    double requests_per_s;
    double duration_s;
    double window_s;
    double deadline_s;
    double failover_s;
    double poll_s;
    const char *clock_path;
    int seed;

    int n_replicas;
    int replica_size;
    int first_rank;
    int answering_member; /* requests go to member 0, and answers come from this one */
    int capacity;         /* requests that a replica may hold; the rest wait at the front end */
    bool streams;         /* replicas report first tokens */

    /* For requests with content. Only the front end calls these. */
    int payload_bytes;
    void (*write_payload)(const void *context, int id, void *payload);
    bool (*is_correct)(const void *context, int id, int value);
    const void *context;
} Service;

extern const Option service_options[];

/* A request is its id, or STOP_ID, and then the payload. A reply is up to 2 x capacity answers; even an empty
 * one shows that the replica is alive. */
enum { TAG_REQUEST = 1, TAG_REPLY, STOP_ID = -1 };

typedef enum { ANSWER_FIRST_TOKEN, ANSWER_DONE, ANSWER_STOPPED } AnswerKind;

typedef struct {
    int32_t kind;
    int32_t id;
    int32_t value;
} Answer;

/* Fits replicas of `replica_size` into the job. Without --rate, each gets `requests_per_s` of its own. */
bool service_place(const Job *job, Service *service, int replica_size, double requests_per_s);

/* Negative for the front end and for ranks left over. */
int service_replica_of(const Service *service, int rank);
int service_member_of(const Service *service, int rank);

/* From a replica. Returns MPI's error code. */
int service_reply(const Job *job, const Answer *answers, int n_answers);
void service_reply_stopped(const Job *job);
