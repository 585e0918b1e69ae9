/* Clocks, which read simulated time, and sleeps, which are compute. */
#include "sim/mpi/process/image.h"
#include "sim/mpi/process/state.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static const time_t epoch_s = 1735689600; /* the start of 2025, UTC */
static const long ns_per_s = 1000000000;

static double seconds_of(const struct timespec *time)
{
    return (double)time->tv_sec + (double)time->tv_nsec / (double)ns_per_s;
}

static bool is_calendar(clockid_t clock)
{
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

/* An MPI process spins while it waits, so its CPU time is its age. Negative clocks are those of a process. */
static bool is_cpu_time(clockid_t clock)
{
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
}

static double simulated_s(Process *process)
{
    if (!on_second_thread())
        return process->clock_s = rank_read_clock(process->rank);
    /* Time creeps, so that a loop that waits for it ends. */
    static _Thread_local double crept_s;
    return crept_s = fmax(crept_s, process->clock_s) + 1e-6;
}

/* False if no rank is running. */
static bool read_clock(const void *call_site, clockid_t clock, struct timespec *time)
{
    ENTERED Process *process = process_enter(call_site);
    if (!process)
        return false;
    double time_s = simulated_s(process) - (is_cpu_time(clock) ? process_settings()->start_s : 0);
    long long time_ns = llround(time_s * (double)ns_per_s);
    *time = (struct timespec){time_ns / ns_per_s + (is_calendar(clock) ? epoch_s : 0), time_ns % ns_per_s};
    return true;
}

static struct timeval timeval_of(struct timespec time)
{
    return (struct timeval){time.tv_sec, time.tv_nsec / 1000};
}

EXPORTED int clock_gettime(clockid_t clock, struct timespec *time)
{
    /* SMPI times the host around each of its functions, for a measure that Faultline does not use. */
    if (image_is_simgrid(CALL_SITE)) {
        *time = (struct timespec){0};
        return 0;
    }
    return read_clock(CALL_SITE, clock, time) ? 0 : REAL(clock_gettime)(clock, time);
}

EXPORTED int gettimeofday(struct timeval *time, void *zone)
{
    struct timespec now;
    if (image_is_simgrid(CALL_SITE) || !read_clock(CALL_SITE, CLOCK_REALTIME, &now))
        return REAL(gettimeofday)(time, zone);
    *time = timeval_of(now);
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

EXPORTED time_t time(time_t *copy)
{
    struct timespec now;
    if (!read_clock(CALL_SITE, CLOCK_REALTIME, &now))
        return REAL(time)(copy);
    if (copy)
        *copy = now.tv_sec;
    return now.tv_sec;
}

EXPORTED int timespec_get(struct timespec *time, int base)
{
    return base == TIME_UTC && read_clock(CALL_SITE, CLOCK_REALTIME, time) ? base
                                                                           : REAL(timespec_get)(time, base);
}

EXPORTED clock_t clock(void)
{
    struct timespec used;
    if (!read_clock(CALL_SITE, CLOCK_PROCESS_CPUTIME_ID, &used))
        return REAL(clock)();
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (ns_per_s / CLOCKS_PER_SEC);
}

EXPORTED clock_t times(struct tms *usage)
{
    struct timespec used;
    if (!read_clock(CALL_SITE, CLOCK_PROCESS_CPUTIME_ID, &used))
        return REAL(times)(usage);
    clock_t ticks = (clock_t)(seconds_of(&used) * (double)sysconf(_SC_CLK_TCK));
    if (usage)
        *usage = (struct tms){.tms_utime = ticks};
    return ticks;
}

EXPORTED int getrusage(__rusage_who_t who, struct rusage *usage)
{
    struct timespec used;
    if (!read_clock(CALL_SITE, CLOCK_PROCESS_CPUTIME_ID, &used))
        return REAL(getrusage)(who, usage);
    *usage = (struct rusage){.ru_utime = timeval_of(who == RUSAGE_CHILDREN ? (struct timespec){0} : used)};
    return 0;
}

/* False if no rank is running. */
static bool work_for(const void *call_site, double seconds)
{
    ENTERED Process *process = process_enter(call_site);
    if (!process)
        return false;
    if (on_second_thread())
        rank_refuse(process->rank, "a sleep in a second thread");
    rank_add_work(process->rank, seconds);
    return true;
}

/* The C library gives the error for one that is not. */
static bool is_valid(const struct timespec *time)
{
    return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < ns_per_s;
}

EXPORTED unsigned sleep(unsigned seconds)
{
    return work_for(CALL_SITE, seconds) ? 0 : REAL(sleep)(seconds);
}

EXPORTED int usleep(useconds_t microseconds)
{
    return work_for(CALL_SITE, microseconds / 1e6) ? 0 : REAL(usleep)(microseconds);
}

EXPORTED int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return is_valid(duration) && work_for(CALL_SITE, seconds_of(duration)) ? 0
                                                                           : REAL(nanosleep)(duration, left);
}

EXPORTED int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    return is_valid(duration) && work_for(CALL_SITE, seconds_of(duration)) ? 0
                                                                           : REAL(thrd_sleep)(duration, left);
}

EXPORTED int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    if (!process_current() || !is_valid(time))
        return REAL(clock_nanosleep)(clock, flags, time, left);
    struct timespec from = {0};
    if (flags & TIMER_ABSTIME)
        read_clock(CALL_SITE, clock, &from);
    struct timespec duration = {time->tv_sec - from.tv_sec, time->tv_nsec - from.tv_nsec};
    work_for(CALL_SITE, fmax(seconds_of(&duration), 0));
    return 0;
}

/* With no descriptors to watch, these two are sleeps. */
EXPORTED int select(int n_fds, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout)
{
    bool sleeps = timeout && (n_fds == 0 || !(reads || writes || errors));
    if (!sleeps || !work_for(CALL_SITE, (double)timeout->tv_sec + (double)timeout->tv_usec / 1e6))
        return REAL(select)(n_fds, reads, writes, errors, timeout);
    *timeout = (struct timeval){0};
    return 0;
}

EXPORTED int poll(struct pollfd *fds, nfds_t n_fds, int timeout_ms)
{
    bool sleeps = n_fds == 0 && timeout_ms >= 0;
    return sleeps && work_for(CALL_SITE, timeout_ms / 1e3) ? 0 : REAL(poll)(fds, n_fds, timeout_ms);
}
