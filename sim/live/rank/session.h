/* This process as a rank of a live run. */
#pragma once

#include "sim/base/record.h"
#include "sim/scenario/scenario.h"

#include <stdatomic.h>

/* In memory that the rank shares with its scribe. */
typedef struct {
    int rank;
    bool is_first_on_host;
    double origin_s;           /* the host's clock at the run's time 0 */
    _Atomic double end_s;      /* the run's time stops here, as MPI_Finalize begins */
    _Atomic double progress_s; /* when the rank was last seen to call MPI */
    atomic_bool has_begun;
} Shared;

typedef struct {
    Scenario *scenario;
    Shared *shared;
    Recorder *recorder;
    double start_s;
} Session;

extern Session session;

/* Before MPI_Init; false if this is no live run. */
bool session_prepare(void);

/* After MPI_Init, on every rank at once. */
void session_begin(int rank, bool is_first_on_host);

/* For the rank and for its scribe, which append to one file. */
void session_open_records(void);

double session_now_s(void);

/* The absolute path of a file of live.h. The caller frees it. */
char *session_path(const char *name);

/* Says why this rank ends the job, and kills it. */
_Noreturn void session_end_job(Ending ending, const char *format, ...) G_GNUC_PRINTF(2, 3);
