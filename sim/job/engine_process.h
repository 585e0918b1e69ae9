/* One attempt's engine, as a child process that cannot outlive this one. */
#pragma once

#include "sim/base/param.h"
#include "sim/base/record.h"

#include <poll.h>

typedef struct {
    const char *const *command; /* stands in for faultline-engine, and takes its arguments; may be NULL */
    /* NAN sets no limit. */
    double watchdog_s; /* wall time without a record */
    double wall_limit_s;
    double memory_limit_bytes;
} EngineOptions;

/* The limits, under the names of their options. */
extern const Param engine_limit_params[];

/* How the reason starts when a limit has ended a run. */
#define STOPPED_BY_LIMIT "stopped "

typedef struct EngineProcess EngineProcess;

enum { ENGINE_POLL_FDS = 2 };

/* `arguments` follow the engine's path. Its records go to `recorder`. `began_us` is the monotonic time from
 * which the wall limit counts. */
EngineProcess *engine_process_start(const char *const *arguments, const char *work_folder,
                                    const EngineOptions *options, gint64 began_us, Recorder *recorder,
                                    GError **error);

/* What to wait on before the next call of engine_process_serve. */
void engine_process_poll_fds(const EngineProcess *engine, struct pollfd fds[ENGINE_POLL_FDS]);

/* Passes on the records that have come and enforces the limits, without blocking. False once the engine is
 * gone; by then there has been a RECORD_END, made up here if need be. */
bool engine_process_serve(EngineProcess *engine);

/* Kills what still runs, and passes on the records that had been sent. */
void engine_process_free(EngineProcess *engine);
