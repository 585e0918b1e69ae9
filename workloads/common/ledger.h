/* The clients' side of a service: when each request arrives, what became of it, and the progress lines. Times
 * count from the start of the service. */
#pragma once

#include "service.h"

typedef enum { REQUEST_WAITING, REQUEST_SENT, REQUEST_SETTLED } RequestState;

typedef struct {
    double arrival_s;
    float first_token_s; /* after its arrival */
    RequestState state;
} Request;

typedef struct {
    int n_settled, n_served, n_correct;
} Tally;

typedef struct {
    const Job *job;
    const Service *service;
    int n_requests;
    Request *requests; /* by id, which is the order of arrival */
    int first_id;      /* earlier ones arrived before a restart */
    int first_unsettled;
    float *latencies_s, *first_tokens_s; /* in the order of settling */
    Tally total, printed;
    int window; /* the one under way, from 1 */
} Ledger;

/* Requests that arrived before `now_s` are lost, or were answered by an earlier attempt. */
Ledger ledger_new(const Job *job, const Service *service, double now_s);

void ledger_record(Ledger *ledger, Answer answer, double now_s);

/* Settles the requests whose deadline has passed and prints the windows that have ended. Returns whether the
 * service is over. */
bool ledger_advance(Ledger *ledger, double now_s);

/* Prints the last window and the whole run's figures. */
void ledger_close(Ledger *ledger);
void ledger_free(Ledger *ledger);
