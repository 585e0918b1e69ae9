/* Tells of stalls as an operator would count them: one row for a stall, however many transfers it holds. */
#pragma once

#include "sim/base/record.h"

#include <stdint.h>

typedef struct {
    Recorder *recorder;
    int n_stalled;
    int n_resumed;
    int most_timeouts;
    bool any_failed;
    double since_s;
    char *link;
    uint64_t n_begun;
} Stalls;

/* Takes `link`. */
void stalls_begin(Stalls *stalls, double now_s, char *link, int from, int to, const char *why);
void stalls_retry(Stalls *stalls, double now_s, int timeouts, int retry_cnt);
void stalls_end(Stalls *stalls, double now_s, bool resumed);
