/* The errors that a job's libraries and its launcher print. Of recovery.csv they are the `error`, `failure`
 * and `abort` rows, less what only the simulator knows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double time_s;
    int attempt;
    const char *event, *target, *text; /* interned */
} JobError;

/* An array of JobError, empty if the folder has no such file. */
GArray *job_errors_read(const char *folder, GError **error);

/* As a recovery.csv that holds nothing else. */
bool job_errors_write(const GArray *errors, const char *folder, GError **error);
