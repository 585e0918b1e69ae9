#include "device.h"

#include "random.h"

#include <errno.h>
#include <math.h>
#include <time.h>

const Option device_options[] = {
    {"device-flops", OPTION_REAL, offsetof(Device, flops_per_s), NULL,
     "Operations a second of the device that a rank stands in for, by sleeping; 0 never sleeps"},
    {"jitter", OPTION_REAL, offsetof(Device, jitter), "0",
     "Standard deviation of a rank's compute time from step to step, as a share of it", .max = 10},
    {"seed", OPTION_INT, offsetof(Device, seed), "1", "Seed of everything random"},
    {0},
};

double device_variation(const Device *device, int rank, int step)
{
    if (device->jitter == 0)
        return 1;
    uint64_t key = random_bits(random_bits(random_key(device->seed, PURPOSE_JITTER), rank), step);
    double normal = sqrt(-2 * log(random_uniform(key, 0))) * cos(2 * M_PI * random_uniform(key, 1));
    double variance = log1p(device->jitter * device->jitter);
    /* Rounding hides the last bits, in which libm differs between processors. */
    return (float)exp(sqrt(variance) * normal - variance / 2);
}

double device_time_s(const Device *device, double flops)
{
    return device->flops_per_s > 0 ? flops / device->flops_per_s : 0;
}

void sleep_for(double duration_s)
{
    if (!(duration_s > 0))
        return;
    long long duration_ns = llround(fmin(duration_s, 1e9) * 1e9);
    struct timespec left = {.tv_sec = duration_ns / 1000000000, .tv_nsec = duration_ns % 1000000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

void device_compute(const Device *device, int rank, int step, double flops)
{
    sleep_for(device_time_s(device, flops) * device_variation(device, rank, step));
}
