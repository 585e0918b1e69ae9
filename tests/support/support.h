/* For tests that use files and run commands. Each test is its own process, so nothing here needs freeing. */
#pragma once

#include "sim/base/csv.h"

#include <jansson.h>

#define FAULTLINE BUILD_DIR "/bin/faultline"
#define TEST_PROGRAM(name) BUILD_DIR "/tests/programs/" name

/* TestSuite(name, .init = scratch_enter, .fini = scratch_leave) runs each test in an empty temporary folder.
 */
void scratch_enter(void);
void scratch_leave(void);

/* Writing makes the folders above the file. */
void write_file(const char *path, const char *text);
char *read_file(const char *path);

typedef struct {
    int status; /* 128 + the signal, if one ended it; 124 if it took over five minutes */
    char *out, *err;
} Ran;

Ran run_argv(const char *const *argv);
#define RUN(...) run_argv((const char *const[]){__VA_ARGS__, NULL})
#define RUN_FAULTLINE(...) RUN(FAULTLINE, __VA_ARGS__)

/* Runs a program and its arguments under Open MPI, over shared memory. */
Ran run_openmpi_argv(int n_ranks, const char *const *argv);
#define RUN_OPENMPI(n_ranks, ...) run_openmpi_argv(n_ranks, (const char *const[]){__VA_ARGS__, NULL})

/* Starts a command in `folder`, without its output. It is killed if the test ends first. */
GPid start_argv(const char *folder, const char *const *argv);

/* Sends the signal and returns the status, as in Ran. */
int stop_process(GPid process, int signal_number);

/* Returns once the file exists and holds `text`. Give the test a .timeout. */
void wait_for_text(const char *path, const char *text);

/* These fail the test, showing the text at fault. */
void assert_status(Ran ran, int status);
void assert_contains(const char *text, const char *part);

/* The rest reads a run's folder. A key may be dotted: "metrics.loss". */
json_t *summary_value(const char *folder, const char *key);
double summary_number(const char *folder, const char *key);    /* NAN unless it is a number */
const char *summary_text(const char *folder, const char *key); /* "" unless it is text */

/* `name` as in "recovery.csv". */
CsvTable *result_table(const char *folder, const char *name);

/* The first row whose field equals `text`, or -1; and how many do. */
int find_row(const CsvTable *table, const char *column, const char *text);
int count_rows(const CsvTable *table, const char *column, const char *text);

enum { ALL_RANKS = -1 };

/* What a rank printed, without the times and ranks of stdout.log. */
char *program_output(const char *folder, int rank);

/* For comparing output whose order is not fixed. */
char *sorted_lines(const char *text);
