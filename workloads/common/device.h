/* The accelerator that a rank stands in for: the rank sleeps as long as the device would compute. */
#pragma once

#include "options.h"

typedef struct {
    double flops_per_s; /* set the workload's default before reading the options */
    double jitter;
    int seed;
} Device;

extern const Option device_options[];

/* Seeded factor on this rank's compute times in `step`: log-normal, with mean 1. */
double device_variation(const Device *device, int rank, int step);

/* How long `flops` operations take; 0 when declared compute is off. */
double device_time_s(const Device *device, double flops);

void sleep_for(double duration_s);

void device_compute(const Device *device, int rank, int step, double flops);
