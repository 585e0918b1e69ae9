/* The signals that a rank sends itself. Its handlers stay out of the kernel, where they would replace the
 * simulator's. */
#include "sim/mpi/process/identity.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static bool can_be_handled(int number)
{
    return number > 0 && number < NSIG && number != SIGKILL && number != SIGSTOP;
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *previous)
{
    Process *process = process_current();
    if (!process || !can_be_handled(number))
        return REAL(sigaction)(number, action, previous);
    if (!process->signal_handlers)
        process->signal_handlers = g_new0(sighandler_t, NSIG);
    sighandler_t old = process->signal_handlers[number];
    if (action)
        process->signal_handlers[number] = action->sa_handler;
    if (previous)
        *previous = (struct sigaction){.sa_handler = old};
    return 0;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    struct sigaction previous;
    return sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, &previous) ==
                   0
               ? previous.sa_handler
               : SIG_ERR;
}
ALSO_AS(__sysv_signal, signal);

EXPORTED int raise(int number)
{
    Process *process = process_current();
    if (!process || number <= 0 || number >= NSIG)
        return REAL(raise)(number);
    struct sigaction action = {.sa_handler =
                                   process->signal_handlers ? process->signal_handlers[number] : SIG_DFL};
    bool harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
    if (action.sa_handler == SIG_IGN || (action.sa_handler == SIG_DFL && harmless))
        return 0;
    if (action.sa_handler != SIG_DFL) {
        action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_code = SI_USER}, NULL);
        return 0;
    }
    process_enter(CALL_SITE);
    if (on_second_thread())
        rank_refuse(process->rank, "a signal raised in a second thread");
    rank_die(process->rank, number);
}

EXPORTED int kill(pid_t pid, int number)
{
    Process *process = process_current();
    if (!process)
        return REAL(kill)(pid, number);
    if (pid != identity_pid(process))
        process_refuse("a signal to another process");
    return number == 0 ? 0 : raise(number);
}

EXPORTED unsigned alarm(unsigned seconds)
{
    if (seconds > 0)
        process_refuse("alarm");
    return REAL(alarm)(seconds);
}

EXPORTED int setitimer(__itimer_which_t which, const struct itimerval *timer, struct itimerval *previous)
{
    process_refuse("setitimer");
    return REAL(setitimer)(which, timer, previous);
}
