/* What an attempt tells the supervisor, which alone writes result files. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ENDING_FINISHED,
    ENDING_HUNG,
    ENDING_CRASHED,
    ENDING_ABORTED,
    ENDING_REFUSED,
    ENDING_FAILED
} Ending;

typedef enum {
    RECORD_START,       /* the ranks start */
    RECORD_PROGRESS,    /* a sign of life, a few a second */
    RECORD_LINE,        /* index: rank; text: a line of its output; values[0]: 1 for standard error */
    RECORD_STEP,        /* index: the step that ended; values[0]: bytes sent so far in this attempt;
                           values[1]: 1 if inferred from the period of collectives. Precedes its line. */
    RECORD_EVENT,       /* name, target, text: a row of recovery.csv */
    RECORD_FAULT_START, /* index: the fault, the same in every attempt; name: its kind; target;
                           values[0]: its entry of `faults`;
                           text: the keys that replay it, as --fault takes them */
    RECORD_FAULT_END,   /* index */
    RECORD_FAULT_HITS,  /* index; values[0]: what it has touched in this attempt */
    RECORD_COLUMNS, /* name: a table, NAME.csv; text: its columns after time_s and attempt, tab-separated */
    RECORD_ROW,     /* name: the table; text: the fields, tab-separated */
    RECORD_FIGURE,  /* name: a key of summary.json; values[0], summed over attempts; or, with text, the
                       last text */
    RECORD_CARRY,   /* text: state for the next attempt, which the supervisor hands over unread */
    RECORD_ATTEMPT_END, /* as RECORD_END, from an engine that goes on with the next attempt itself */
    RECORD_END,         /* index: an Ending; target: who; text: why. ENDING_REFUSED is bad input;
                           ENDING_FAILED is the simulator's failure. */
} RecordKind;

typedef struct {
    RecordKind kind;
    int index;
    double time_s; /* since the start of the first attempt */
    double values[2];
    const char *name, *target, *text; /* NULL is written, and read back, as "" */
} Record;

/* Where records go: a pipe in the engine, a list in a test. */
typedef struct Recorder {
    void (*write)(struct Recorder *recorder, const Record *record);
} Recorder;

static inline void record(Recorder *recorder, Record item)
{
    recorder->write(recorder, &item);
}

void record_event(Recorder *recorder, double time_s, const char *event, const char *target,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Writes each record to `fd` at once, without allocating, so that a signal handler may use it. Free with
 * g_free. */
Recorder *recorder_new_for_fd(int fd);

/* Reads the record at the front of `bytes`, into which its strings then point.
 * Returns its length, 0 if it is not whole yet, or -1 if the bytes are no record. */
gssize record_decode(const guint8 *bytes, gsize length, Record *out);
