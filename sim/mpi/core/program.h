/* The border between a rank's own code and the simulator. Free of mpi.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))

/* In an exported function: the place in the program that called it. */
#define CALL_SITE __builtin_return_address(0)

typedef struct Rank Rank;
typedef struct Process Process;

/* The rank whose own code is running; NULL while the simulator's is. */
Rank *rank_running(void);

/* Crosses from the program into the simulator, which ends a burst of compute. Only while rank_running(). */
Rank *rank_enter(const void *call_site);

/* Crosses back. */
void rank_leave(Rank *rank);

/* Called at each crossing back into a rank other than the one that ran last (`previous`, NULL at first). */
void rank_on_switch(void (*switched)(Rank *previous, Rank *next));

int rank_index(const Rank *rank);
const char *rank_host_name(const Rank *rank);

/* Where the process layer keeps its state for the rank. */
Process **rank_process(Rank *rank);

/* The rest is for use between rank_enter and rank_leave. */

/* Adds to the rank's pending compute. */
void rank_add_work(Rank *rank, double seconds);

/* Returns when the rank has caught up with its pending compute; never, if it dies first. */
void rank_settle(Rank *rank);

/* Settles and gives the time since the first attempt began. A loop that only reads the clock advances it. */
double rank_read_clock(Rank *rank);

/* One line, without its newline. It appears at the rank's own time. */
void rank_print(Rank *rank, const char *line, size_t length, bool is_error);

/* Ends the rank as exit() does, once its handlers have run and its files are flushed. */
_Noreturn void rank_exit(Rank *rank, int status);

/* Ends the rank as an uncaught signal does. */
_Noreturn void rank_die(Rank *rank, int signal_number);

/* Ends the run as bad input: the program needs `what`, which is not modelled. */
_Noreturn void rank_refuse(Rank *rank, const char *what);
