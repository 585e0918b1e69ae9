/* What the files of this folder share. Each defines functions of the C library, which act for the running
 * rank and pass every other call on. */
#pragma once

#include "sim/mpi/process/process.h"
#include "sim/program/interpose.h"

#include <glib.h>
#include <stdint.h>

typedef struct Generators Generators;
typedef struct OptionScan OptionScan;

/* Pointers are NULL until first needed. */
struct Process {
    Rank *rank;
    const ProgramImage *image;
    GSList *libraries; /* Image: its copies of the program's own */
    guint8 *swapped;   /* its copy of the regions in swap.h */
    unsigned swapped_size;
    int standard_fds[3];   /* where it has redirected 0, 1 and 2; 0 if it has not */
    GString *unprinted[2]; /* of standard output and error */
    GList *streams;        /* FILE */
    GSList *exit_handlers;
    char *directory; /* after chdir, as a key of overlay.h */
    char *token_rest;
    Generators *generators;
    OptionScan *option_scan;
    void (**signal_handlers)(int);
    GMutex critical; /* for OpenMP's unnamed critical section */
    double clock_s;  /* as last read */
};

const ProcessSetup *process_settings(void);

/* The process whose code is running on this thread; NULL if the simulator's is. */
Process *process_current(void);

/* Crosses into the simulator, where the C library is itself again. NULL, and no crossing, if already there.
 */
Process *process_enter(const void *call_site);

/* Keeps errno. */
void process_leave(Process *process);

/* Holds a crossing until the end of the block. */
#define ENTERED __attribute__((cleanup(process_leave_block)))
static inline void process_leave_block(Process **process)
{
    if (*process)
        process_leave(*process);
}

/* rank_settle, between process_enter and process_leave. */
void process_settle(Process *process);

/* Ends the run if a rank is asking for `what`; returns if the simulator is. */
void process_refuse(const char *what);

/* A thread that the program started runs beside the simulator, and must not touch its rank. */
bool on_second_thread(void);
void process_adopt_thread(Process *process);

/* Guards what second threads share with the simulator's. Never held across process_settle. */
void process_lock(void);
void process_unlock(void);
