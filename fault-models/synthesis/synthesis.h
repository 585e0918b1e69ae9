/* The keys that make one entry of `faults` stand for many faults. Each is unset unless typed. */
#pragma once

typedef enum { ARRIVAL_POISSON, ARRIVAL_WEIBULL, ARRIVAL_BURSTS } Arrival;
typedef enum { REPAIR_FIXED, REPAIR_EXPONENTIAL, REPAIR_LOGNORMAL } Repair;
typedef enum { TOGETHER_NODE, TOGETHER_SWITCH, TOGETHER_RACK } Together;

typedef struct {
    int arrival;
    double mtbf_s, mtbf_each_s;
    double shape;
    double burst_length_s, burst_gap_s;
    double until_s;
    int limit;
    int repair;
    double repair_sigma;
    int pick;
    double chance;
    int together;
    double together_chance;
    int rack_nodes;
    char *id, *after;
    double lag_s;
} Synthesis;
