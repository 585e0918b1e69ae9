#include "ledger.h"

#include "random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns their number; `requests` may be NULL. */
static int draw_arrivals(const Service *service, Request *requests)
{
    uint64_t key = random_key(service->seed, PURPOSE_ARRIVALS);
    double time_s = 0;
    for (int id = 0;; id++) {
        time_s -= (float)log(random_uniform(key, id)) / service->requests_per_s;
        if (time_s >= service->duration_s)
            return id;
        if (requests)
            requests[id] = (Request){time_s, (float)service->deadline_s, REQUEST_WAITING};
    }
}

Ledger ledger_new(const Job *job, const Service *service, double now_s)
{
    Ledger ledger = {job, service, .n_requests = draw_arrivals(service, NULL)};
    ledger.requests = allocate(ledger.n_requests, sizeof *ledger.requests);
    ledger.latencies_s = allocate(ledger.n_requests, sizeof(float));
    ledger.first_tokens_s = allocate(ledger.n_requests, sizeof(float));
    draw_arrivals(service, ledger.requests);
    while (ledger.first_id < ledger.n_requests && ledger.requests[ledger.first_id].arrival_s < now_s)
        ledger.requests[ledger.first_id++].state = REQUEST_SETTLED;
    ledger.first_unsettled = ledger.first_id;
    ledger.window = 1 + (int)(fmin(now_s, service->duration_s) / service->window_s);
    job_print(job, "offered_requests=%d", ledger.n_requests);
    return ledger;
}

static void settle(Ledger *ledger, Request *request, double latency_s)
{
    request->state = REQUEST_SETTLED;
    ledger->latencies_s[ledger->total.n_settled] = (float)latency_s;
    ledger->first_tokens_s[ledger->total.n_settled++] = request->first_token_s;
}

void ledger_record(Ledger *ledger, Answer answer, double now_s)
{
    const Service *service = ledger->service;
    Request *request = &ledger->requests[answer.id];
    double latency_s = now_s - request->arrival_s;
    if (request->state == REQUEST_SETTLED || latency_s > service->deadline_s)
        return;
    request->first_token_s = fminf(request->first_token_s, (float)latency_s);
    if (answer.kind != ANSWER_DONE)
        return;
    settle(ledger, request, latency_s);
    ledger->total.n_served++;
    ledger->total.n_correct +=
        service->is_correct && service->is_correct(service->context, answer.id, answer.value);
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* By nearest rank. */
static double percentile(const float *sorted, int count, int percent)
{
    return sorted[((long long)count * percent + 99) / 100 - 1];
}

/* Prints `lead` and the figures of what was settled since `since`, with `prefix` on their names. */
static void print_figures(Ledger *ledger, const char *lead, const char *prefix, Tally since)
{
    int count = ledger->total.n_settled - since.n_settled, n_served = ledger->total.n_served - since.n_served;
    float *latencies_s = ledger->latencies_s + since.n_settled,
          *first_tokens_s = ledger->first_tokens_s + since.n_settled;
    char latency[96] = "", first_token[48] = "", accuracy[48] = "";
    qsort(latencies_s, count, sizeof(float), compare_floats);
    qsort(first_tokens_s, count, sizeof(float), compare_floats);
    if (count > 0)
        snprintf(latency, sizeof latency, " %sp50_s=%.6g %sp99_s=%.6g", prefix,
                 percentile(latencies_s, count, 50), prefix, percentile(latencies_s, count, 99));
    if (count > 0 && ledger->service->streams)
        snprintf(first_token, sizeof first_token, " %sttft_s=%.6g", prefix,
                 percentile(first_tokens_s, count, 50));
    if (n_served > 0 && ledger->service->is_correct)
        snprintf(accuracy, sizeof accuracy, " %saccuracy=%.6g", prefix,
                 (double)(ledger->total.n_correct - since.n_correct) / n_served);
    job_print(ledger->job, "%s%s%s%s", lead, latency, first_token, accuracy);
}

static void print_window(Ledger *ledger)
{
    int n_served = ledger->total.n_served - ledger->printed.n_served;
    char lead[96];
    snprintf(lead, sizeof lead, "step=%d samples=%d requests=%d served_in_time=%d", ledger->window++,
             n_served, ledger->total.n_settled - ledger->printed.n_settled, n_served);
    print_figures(ledger, lead, "", ledger->printed);
    ledger->printed = ledger->total;
}

bool ledger_advance(Ledger *ledger, double now_s)
{
    const Service *service = ledger->service;
    for (; ledger->first_unsettled < ledger->n_requests; ledger->first_unsettled++) {
        Request *request = &ledger->requests[ledger->first_unsettled];
        if (request->state == REQUEST_SETTLED)
            continue;
        if (now_s - request->arrival_s <= service->deadline_s)
            break;
        settle(ledger, request, service->deadline_s);
    }
    /* The last window lasts until the last request is settled. */
    while (ledger->window * service->window_s <= now_s &&
           ledger->window * service->window_s < service->duration_s * (1 - 1e-9))
        print_window(ledger);
    return ledger->first_unsettled == ledger->n_requests && now_s >= service->duration_s;
}

void ledger_close(Ledger *ledger)
{
    print_window(ledger);
    /* After a restart, they would leave out the worst part of the run. */
    if (ledger->first_id == 0)
        print_figures(ledger, "whole run:", "overall_", (Tally){0});
}

void ledger_free(Ledger *ledger)
{
    free(ledger->requests);
    free(ledger->latencies_s);
    free(ledger->first_tokens_s);
}
