#include "sim/mpi/core/guard.h"

#include "sim/mpi/core/world.h"

#include <sys/time.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 256 * 1024, TICK_US = 200000 };

Guard guard;
volatile sig_atomic_t guard_ticked;

static Rank *victim;
static int caught_signal;

static _Noreturn void end_from_handler(Ending ending, const char *who, const char *why)
{
    record(world.recorder, (Record){RECORD_END, ending, world_now_s(), .target = who, .text = why});
    _exit(0);
}

static void catch_crash(int signal_number, siginfo_t *info, void *context)
{
    (void)context;
    if (gettid() != getpid())
        end_from_handler(ENDING_CRASHED, "job", "a thread of the program crashed");
    bool was_reading =
        guard.reading && (size_t)((const char *)info->si_addr - guard.read_start) < guard.read_bytes;
    victim = was_reading ? guard.reading : guard.acting ? guard.acting : guard.current;
    caught_signal = signal_number;
    guard.reading = guard.acting = NULL;
    if (victim && guard.events_point)
        siglongjmp(*guard.events_point, 1);
    if (victim && guard.current->crash_point)
        siglongjmp(*(sigjmp_buf *)guard.current->crash_point, 1);
    if (victim)
        end_from_handler(ENDING_CRASHED, victim->host_name, "the program crashed before main");
    end_from_handler(ENDING_FAILED, "engine", sigdescr_np(signal_number));
}

static void catch_termination(int signal_number)
{
    (void)signal_number;
    char who[32] = "job";
    const Rank *rank = guard.current ? guard.current : guard.acting;
    if (rank)
        g_snprintf(who, sizeof who, "rank%d", rank->index);
    char why[128];
    g_snprintf(why, sizeof why, "%s kept computing without another call to MPI", who);
    end_from_handler(ENDING_HUNG, who, why);
}

static void catch_tick(int signal_number)
{
    (void)signal_number;
    guard_ticked = 1;
}

void guard_install(void)
{
    sigaltstack(&(stack_t){g_malloc(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES}, NULL);
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i],
                  &(struct sigaction){.sa_sigaction = catch_crash,
                                      .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
                  NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = catch_termination, .sa_flags = SA_ONSTACK}, NULL);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = catch_tick, .sa_flags = SA_ONSTACK | SA_RESTART},
              NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}

void guard_report_progress(void)
{
    guard_ticked = 0;
    record(world.recorder, (Record){RECORD_PROGRESS, .time_s = world_now_s()});
}

Rank *guard_take_victim(void)
{
    return g_steal_pointer(&victim);
}

int guard_signal(void)
{
    return caught_signal;
}
