#include "sim/job/interrupt.h"

#include <glib.h>
#include <signal.h>

static volatile sig_atomic_t caught;

static void note(int number)
{
    caught = number;
}

void interrupt_catch(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART}, &before);
        if (numbers[i] == SIGHUP && before.sa_handler == SIG_IGN)
            sigaction(SIGHUP, &before, NULL); /* nohup */
    }
}

int interrupt_signal(void)
{
    return caught;
}
