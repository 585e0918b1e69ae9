#include "sim/mpi/core/bursts.h"

#include <dlfcn.h>
#include <time.h>

/* The CPU clock costs a system call, so shorter stretches than this are timed by the wall clock. */
#define CPU_CLOCK_FROM_S 30e-6

typedef struct Bursts {
    Profile *profile;
    const char *image_start, *image_end;
    double node_speed;
    BurstKey key;
} Bursts;

static double began_s, compared_s, cpu_at_comparison_s;

static double read_s(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* How long the process was off the processor since the last call. */
static double time_lost_s(double wall_s)
{
    double cpu_s = read_s(CLOCK_THREAD_CPUTIME_ID);
    double lost_s = (wall_s - compared_s) - (cpu_s - cpu_at_comparison_s);
    compared_s = wall_s;
    cpu_at_comparison_s = cpu_s;
    return MAX(lost_s, 0);
}

void bursts_attach(Rank *rank, Profile *profile, const void *code, double node_speed)
{
    struct dl_find_object image;
    _dl_find_object((void *)code, &image);
    rank->bursts = g_new(Bursts, 1);
    *rank->bursts =
        (Bursts){profile, image.dlfo_map_start, image.dlfo_map_end, node_speed, {.rank = rank->index}};
}

void bursts_set_team_size(Rank *rank, int size)
{
    if (rank->bursts)
        rank->bursts->key.team_size = size;
}

void bursts_begin(Rank *rank)
{
    (void)rank;
    began_s = read_s(CLOCK_MONOTONIC);
    if (began_s - compared_s > CPU_CLOCK_FROM_S) {
        time_lost_s(began_s);
        began_s = read_s(CLOCK_MONOTONIC);
    }
}

void bursts_end(Rank *rank, const void *call_site)
{
    double ended_s = read_s(CLOCK_MONOTONIC);
    double burst_s = ended_s - began_s;
    if (burst_s > CPU_CLOCK_FROM_S)
        burst_s -= time_lost_s(ended_s);

    Bursts *bursts = rank->bursts;
    const char *site = call_site;
    bursts->key.from_site = bursts->key.to_site;
    bursts->key.to_site =
        site >= bursts->image_start && site < bursts->image_end ? (uint32_t)(site - bursts->image_start) : 0;
    rank_add_work(rank, profile_replay(bursts->profile, &bursts->key, rank->step, MAX(burst_s, 0)) /
                            bursts->node_speed);
}
