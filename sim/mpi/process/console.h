/* Standard input, output and error. The ranks share the three FILEs, whose bytes are sorted by rank here. */
#pragma once

#include "sim/mpi/process/state.h"

#include <stdio.h>

void console_setup(const char *stdin_path);

/* 0, 1 or 2; -1 for any other stream. */
int console_fd_of(const FILE *stream);

/* These two are for use between process_enter and process_leave. */
void console_write(Process *process, bool is_error, const char *bytes, size_t size);

/* Prints what is left, even without a newline. */
void console_finish(Process *process);
