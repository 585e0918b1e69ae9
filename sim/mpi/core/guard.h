/* Keeps a fatal signal to the rank that caused it, and shows the supervisor that the engine lives. */
#pragma once

#include "sim/mpi/core/rank.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>

typedef struct {
    Rank *current;          /* whose code or MPI call runs; NULL while events do */
    Rank *acting;           /* for whom an event works */
    Rank *reading;          /* whose buffer a copy reads... */
    const char *read_start; /* ...and where */
    size_t read_bytes;
    sigjmp_buf *events_point; /* set while events run */
} Guard;

extern __attribute__((visibility("hidden"))) Guard guard;
extern __attribute__((visibility("hidden"))) volatile sig_atomic_t guard_ticked;

void guard_install(void);
void guard_report_progress(void);

/* After a jump to a crash point. */
Rank *guard_take_victim(void);
int guard_signal(void);

static inline void guard_enter_events(sigjmp_buf *crash_point)
{
    guard.current = guard.acting = NULL;
    guard.events_point = crash_point;
}

static inline void guard_leave_events(Rank *next)
{
    guard.current = next;
    guard.events_point = NULL;
}

/* Until the next call, a crash is that of `rank`, whose buffers or operation are in use. */
static inline void guard_act_for(Rank *rank)
{
    guard.acting = rank;
}

/* Copies between the buffers of two ranks; a bad one crashes its owner. */
static inline void guard_copy(Rank *writer, void *to, Rank *reader, const void *from, size_t size_bytes)
{
    Rank *acting = guard.acting;
    guard.acting = writer;
    guard.reading = reader;
    guard.read_start = from;
    guard.read_bytes = size_bytes;
    memmove(to, from, size_bytes);
    guard.reading = NULL;
    guard.acting = acting;
}
